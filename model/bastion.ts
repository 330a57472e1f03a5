import type { Host } from "./cluster";

/** Whether the host is in the bastion's pool and takes no part in the workload. */
export function isOnlyBastion({ pool, roles, settings }: Host): boolean {
  return roles.length === 0 && pool.name === settings.ssh.bastion.pool;
}
