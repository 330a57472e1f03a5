import type { RigContext } from "../../stand-in";

export interface SimulatedDisk {
  /** Such as `[datastore] folder/disk.vmdk`. */
  readonly file: string;
  readonly uuid: string;
  readonly sizeGiB: number;
}

export interface SimulatedMachine {
  readonly path: string;
  readonly name: string;
  readonly uuid: string;
  readonly running: boolean;
  /** Empty until the guest has reported one. */
  readonly address: string;
  readonly extraConfig: Readonly<Record<string, string>>;
  readonly dataDisks: readonly SimulatedDisk[];
}

export interface Listing {
  readonly machines: readonly SimulatedMachine[];
  readonly detachedDisks: readonly SimulatedDisk[];
  readonly others: readonly string[];
}

/** govmomi's vCenter simulator, run by the launcher in ./simulator. */
export class Simulator {
  private constructor(readonly origin: string) {}

  static async start(context: RigContext): Promise<Simulator> {
    const port = await context.freePort();
    await context.daemon("vcenter-simulator", [`127.0.0.1:${port}`], { port, env: { TMPDIR: context.directory } });
    return new Simulator(`http://127.0.0.1:${port}`);
  }

  /** Calls one of the controls that simulator/main.go lists. */
  async control<Reply>(name: string, request: unknown): Promise<Reply> {
    const response = await fetch(`${this.origin}/rig/${name}`, { method: "POST", body: JSON.stringify(request) });
    if (!response.ok) throw new Error(`The vCenter simulator failed to ${name}: ${await response.text()}`);
    return (await response.json()) as Reply;
  }

  list(): Promise<Listing> {
    return this.control("list", {});
  }

  async machines(): Promise<readonly SimulatedMachine[]> {
    return (await this.control<Listing>("list", { machinesOnly: true })).machines;
  }
}
