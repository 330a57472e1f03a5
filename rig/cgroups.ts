// systemd needs a control group to manage. Those of one sealed namespace lie in one group, which goes when it ends.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { giveToHostRoot } from "./hosts/user-namespace";
import { waitFor } from "./wait";

/** A path for a new sealed namespace's group, below this process's own. Empty on a machine without cgroup v2. */
export function newCgroupPath(): string {
  const [, mountPoint] = /^\S+ (\S+) cgroup2 /m.exec(fs.readFileSync("/proc/self/mounts", "utf8")) ?? [];
  const [, own = ""] = /^0::(.*)/m.exec(fs.readFileSync("/proc/self/cgroup", "utf8")) ?? [];
  return mountPoint ? join(process.env.MUSTER_RIG_CGROUP || join(mountPoint, own), `muster-rig-${randomUUID()}`) : "";
}

/** An empty group for one boot of a real host. */
export async function makeCgroup(): Promise<string> {
  const parent = process.env.MUSTER_RIG_CGROUP;
  const remedy = 'Run the rig under "systemd-run --user --scope", or set MUSTER_RIG_HOSTS=light.';
  if (!parent) throw new Error("Real hosts need cgroup v2, which this machine lacks. Set MUSTER_RIG_HOSTS=light.");
  const path = join(parent, randomUUID());
  await fs.promises.mkdir(path, { recursive: true }).catch((error: Error) => {
    throw new Error(`Real hosts need a control group of their own (${error.message}). ${remedy}`);
  });
  await giveToHostRoot(path);
  return path;
}

export async function removeCgroup(path: string): Promise<void> {
  if (!fs.existsSync(path)) return;
  const isEmpty = (): boolean => fs.readFileSync(join(path, "cgroup.events"), "utf8").includes("populated 0");
  await waitFor("the real hosts' processes to end", isEmpty);
  for (const entry of fs.readdirSync(path, { withFileTypes: true })) {
    if (entry.isDirectory()) await removeCgroup(join(path, entry.name));
  }
  fs.rmdirSync(path);
}
