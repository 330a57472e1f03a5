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

/** Turning lone hosts into a set, or back, deletes them all but keeps their keys. So the pool's form has one too. */
function formKeys({ platform, pools }: Cluster): Pick<Protection, "guarded" | "released"> {
  const [guarded, released]: [string[], string[]] = [[], []];
  for (const pool of platform.isSet ? pools : []) {
    const [asSet, asHosts] = [`${pool.name}_set`, `${pool.name}_hosts`];
    if (pool.hosts.some((host) => guardedKeys(host).length > 0)) guarded.push(platform.isSet?.(pool) ? asSet : asHosts);
    else released.push(asSet, asHosts);
  }
  return { guarded, released };
}

export function protectionOf(cluster: Cluster): Protection {
  const enforced = cluster.settings.protect || cluster.hosts.some(({ settings }) => settings.protect);
  if (!enforced) return { enforced, guarded: [], released: [] };
  const retired = cluster.pools.flatMap((pool) => pool.retired).flatMap((host) => [host.id, ...diskKeys(host)]);
  const forms = formKeys(cluster);
  return {
    enforced,
    guarded: [...cluster.hosts.flatMap(guardedKeys), ...forms.guarded],
    released: [...retired, ...cluster.hosts.flatMap(releasedKeys), ...forms.released],
  };
}
