import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { RunningMachine, TestHosts } from "../stand-in";
import { Guest } from "./guest";

/** Plays each machine with a real Debian guest: a real kernel, cloud-init, block devices and reboots. */
export class Guests implements TestHosts {
  private readonly directory = mkdtempSync(join(tmpdir(), "guests-"));
  private readonly guests = new Map<string, Guest>();
  private queue: Promise<void> = Promise.resolve();

  put(machine: RunningMachine): void {
    this.enqueue(async () => {
      const guest = this.guests.get(machine.id) ?? (await Guest.start(this.directory, machine));
      this.guests.set(machine.id, guest);
      await guest.setDisks(machine.disks);
    });
  }

  remove(machineId: string): void {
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
