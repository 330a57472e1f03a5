import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { run, start, type Started } from "../process";

/**
 * The user and group that a host's root is outside the host. Debian gives this id to nobody.
 * The kernel lets the machine's own root change its settings with no capability at all, so no host may be that user.
 */
export const hostRootId = 65533;
const idMap = `0 ${hostRootId} 1\n1 1 ${hostRootId - 1}\n65534 65534 1\n`;

export async function giveToHostRoot(folder: string): Promise<void> {
  await run("chown", ["--recursive", `${hostRootId}:${hostRootId}`, folder]);
}

/** A user namespace, and any others that it owns, kept open by an idle process. */
export class UserNamespace {
  private constructor(private readonly holder: Started) {}

  /** `owned` are options of unshare, such as --net. */
  static async create(...owned: string[]): Promise<UserNamespace> {
    const holder = start("unshare", ["--user", ...owned, "sh", "-c", "echo made; exec sleep infinity"]);
    await Promise.race([once(holder.child.stdout, "data"), holder.result]);
    if (holder.output() !== "made\n") throw new Error(`Test hosts need user namespaces:\n${holder.output()}`);
    for (const map of ["uid_map", "gid_map"]) writeFileSync(`/proc/${holder.child.pid}/${map}`, idMap);
    return new UserNamespace(holder);
  }

  /** A process inside it, as nsenter and ip take one. */
  get pid(): string {
    return String(this.holder.child.pid);
  }

  /** It ends once the processes that have entered it do. */
  async release(): Promise<void> {
    this.holder.child.kill("SIGKILL");
    await this.holder.result;
  }
}
