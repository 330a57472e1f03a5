// systemd needs a control group to manage. Those of one sealed namespace lie in one group, which goes when it ends.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { giveToHostRoot } from "./hosts/user-namespace";

/** A path for a new sealed namespace's group, below this process's own. Empty on a machine without cgroup v2. */
function newCgroupPath(): string {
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

/** Waits for its input to close, and then for the group's processes to end. */
const removeAfterwards = `
  cat
  for _ in $(seq 100); do
    [ -d "$0" ] || exit 0
    find "$0" -depth -type d -delete || sleep 0.1
  done`;

/** Names a group for `work`, and removes it afterwards, even if this process is killed. */
export async function withCgroup<Outcome>(work: (path: string) => Promise<Outcome>): Promise<Outcome> {
  const path = newCgroupPath();
  const remover = spawn("sh", ["-c", removeAfterwards, path], { detached: true, stdio: ["pipe", "ignore", "ignore"] });
  const removed = once(remover, "exit");
  try {
    return await work(path);
  } finally {
    remover.stdin.end();
    await removed;
  }
}
