import { setTimeout as sleep } from "node:timers/promises";
import type { RunningMachine, TestHosts } from "../../stand-in";
import { Node } from "./node";
import { reportBootstrap, reportDeployments, reportOperators } from "./operators";
import type { World } from "./world";

const passMilliseconds = 700;

/** Turns each machine that the platform's stand-in powers on into a node, and runs the operators beside them. */
export class Guests implements TestHosts {
  private readonly nodes = new Map<string, Node>();
  private hasBootstrapped = false;
  private isStopped = false;
  private readonly operating = this.operate();

  constructor(private readonly world: World) {}

  put(machine: RunningMachine): void {
    if (!this.nodes.has(machine.id))
      this.nodes.set(machine.id, new Node(this.world, machine, () => !this.hasBootstrapped));
  }

  remove(machineId: string): void {
    this.nodes.get(machineId)?.powerOff();
    this.nodes.delete(machineId);
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    for (const id of [...this.nodes.keys()]) this.remove(id);
    await this.operating;
  }

  private async operate(): Promise<void> {
    while (!this.isStopped) {
      await sleep(passMilliseconds);
      // Like a real controller, it makes up for a failed pass with the next.
      await this.pass().catch((error) => console.error("The stand-in operators failed:", error));
    }
  }

  private async pass(): Promise<void> {
    const masters = [...this.nodes.values()].filter(({ role, hasRegistered }) => role === "master" && hasRegistered);
    if (masters.length === 0) return;
    this.hasBootstrapped ||= await reportBootstrap(this.world, masters.length);
    await reportOperators(this.world);
    await reportDeployments(this.world);
  }
}
