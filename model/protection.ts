import type { Cluster, Host } from "./cluster";

/** What the guard holds. A key that leaves it without being released stops the plan. */
export interface Protection {
  /** False when the file lifts protection everywhere. */
  readonly enforced: boolean;
  readonly guarded: readonly string[];
  /** Keys that the file gives up in words. */
  readonly released: readonly string[];
}

function diskKeys({ id, settings }: Host): string[] {
  return Object.keys(settings.disks).map((name) => `${id}_${name}`);
}

function guardedKeys(host: Host): string[] {
  return [host, ...host.disks].filter(({ guarded }) => guarded).map(({ id }) => id);
}

function releasedKeys(host: Host): string[] {
  const guarded = guardedKeys(host);
  const isHostReleased = !host.settings.protect || host.settings.stateful === false;
  return [...(isHostReleased ? [host.id] : []), ...diskKeys(host).filter((key) => !guarded.includes(key))];
}

export function protectionOf(cluster: Cluster): Protection {
  const enforced = cluster.settings.protect || cluster.hosts.some(({ settings }) => settings.protect);
  if (!enforced) return { enforced, guarded: [], released: [] };
  const retired = cluster.pools.flatMap((pool) => pool.retired).flatMap((host) => [host.id, ...diskKeys(host)]);
  return {
    enforced,
    guarded: cluster.hosts.flatMap(guardedKeys),
    released: [...retired, ...cluster.hosts.flatMap(releasedKeys)],
  };
}
