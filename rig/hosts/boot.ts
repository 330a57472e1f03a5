import { once } from "node:events";
import { attempt, type Result, start, type Started } from "../process";

const hostPath = "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

/** One boot of a host of either kind: the namespaces that live as long as its first process. */
export class Boot {
  private constructor(
    private readonly unshare: Started,
    private readonly pid: number,
    private readonly entry: readonly string[],
  ) {}

  /**
   * `unshare` runs with `args` a script that prints "booted" and the first process's id.
   * `entry` is what nsenter needs, between that id and a command, to run the command in the host.
   */
  static async start(name: string, args: readonly string[], entry: readonly string[]): Promise<Boot> {
    const unshare = start("unshare", args);
    await Promise.race([once(unshare.child.stdout, "data"), unshare.result]);
    const [, pid] = /^booted (\d+)/m.exec(unshare.output()) ?? [];
    if (!pid) throw new Error(`The test host ${name} did not boot:\n${unshare.output()}`);
    return new Boot(unshare, Number(pid), entry);
  }

  get isRunning(): boolean {
    return this.unshare.child.exitCode === null && this.unshare.child.signalCode === null;
  }

  /** Gives the signal that ended the first process, if one did. */
  get ended(): Promise<NodeJS.Signals | null> {
    return this.unshare.result.then(() => this.unshare.child.signalCode);
  }

  /** The arguments with which nsenter runs a command in the host, as its root. */
  enter(...command: string[]): string[] {
    return [`--target=${this.pid}`, ...this.entry, "env", "--ignore-environment", hostPath, ...command];
  }

  exec(script: string): Promise<Result> {
    return attempt("nsenter", this.enter("sh", "-c", script));
  }

  /** The kernel ends every other process before the first one is gone. */
  async powerOff(): Promise<void> {
    // It may be ending by itself just now, which is no fault.
    if (this.isRunning) await attempt("sh", ["-c", `kill -KILL ${this.pid}`]);
    await this.ended;
  }
}
