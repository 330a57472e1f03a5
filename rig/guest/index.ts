import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { AttachedDisk, RunningMachine, TestHosts } from "../stand-in";
import { Guest } from "./guest";

/** Plays each machine with a real Debian guest: a real kernel, cloud-init, block devices and reboots. */
export class Guests implements TestHosts {
  private readonly directory = mkdtempSync(join(tmpdir(), "guests-"));
  private readonly guests = new Map<string, Guest>();
  private readonly machines = new Map<string, RunningMachine>();
  private shown = (disks: readonly AttachedDisk[]): readonly AttachedDisk[] => disks;
  private queue: Promise<void> = Promise.resolve();

  put(machine: RunningMachine): void {
    this.machines.set(machine.id, machine);
    this.enqueue(async () => {
      const guest = this.guests.get(machine.id) ?? (await Guest.start(this.directory, machine));
      this.guests.set(machine.id, guest);
      await guest.setDisks(this.shown(machine.disks));
    });
  }

  /** From now on, guests see their disks as `shown` changes them: a cloud can be slow to attach or to grow one. */
  async showDisks(shown: typeof this.shown = (disks) => disks): Promise<void> {
    this.shown = shown;
    for (const machine of this.machines.values()) this.put(machine);
    await this.queue;
  }

  remove(machineId: string): void {
    this.machines.delete(machineId);
    this.enqueue(async () => {
      await this.guests.get(machineId)?.powerOff();
      this.guests.delete(machineId);
    });
  }

  async stop(): Promise<void> {
    for (const machineId of this.guests.keys()) this.remove(machineId);
    await this.queue;
  }

  private enqueue(work: () => Promise<void>): void {
    this.queue = this.queue.then(work).catch(console.error);
  }
}
