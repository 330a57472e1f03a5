import type { Cluster, Host } from "./cluster";

/** What the guard holds: a key for each stateful host and each data disk. */
export interface Protection {
  /** False when the file lifts protection everywhere. */
  readonly enforced: boolean;
  /**
   * While the top of the file protects, one of these that leaves without being released stops the plan. While it does
   * not, they are all that it could protect, so that protection holds from the very deploy that puts it back.
   */
  readonly guarded: readonly string[];
  /** Those whose own pool or host says `protect: true`. The same holds for them while the top says `false`. */
  readonly guardedByName: readonly string[];
  /** Keys that the file gives up in words. */
  readonly released: readonly string[];
}

function diskKeys({ id, settings }: Host): string[] {
  return Object.keys(settings.disks).map((name) => `${id}_${name}`);
}

export function guardedKeys(host: Host): string[] {
  return [host, ...host.disks].filter(({ guarded }) => guarded).map(({ id }) => id);
}

function guardableKeys({ profile }: Cluster, { id, settings, roles, disks }: Host): string[] {
  const isStateful = settings.stateful ?? roles.some((role) => profile.roles?.[role]?.stateful);
  return [...(isStateful ? [id] : []), ...disks.filter((disk) => !disk.settings.scratch).map((disk) => disk.id)];
}

function releasedKeys(host: Host): string[] {
  const guarded = guardedKeys(host);
  const isHostReleased = !host.settings.protect || host.settings.stateful === false;
  return [...(isHostReleased ? [host.id] : []), ...diskKeys(host).filter((key) => !guarded.includes(key))];
}

/**
 * Turning lone hosts into a set, or back, deletes them all while their keys stay the same.
 * So a pool with anything to guard also has a key that says which of the two it is.
 */
function withKinds({ platform, hosts }: Cluster, keysOf: (host: Host) => string[]): string[] {
  const pools = new Set(hosts.filter((host) => platform.isSet && keysOf(host).length > 0).map(({ pool }) => pool));
  const kinds = [...pools].map((pool) => `${pool.name}_${platform.isSet?.(pool) ? "set" : "hosts"}`);
  return [...hosts.flatMap(keysOf), ...kinds];
}

export function protectionOf(cluster: Cluster): Protection {
  const { platform, pools, hosts, settings } = cluster;
  const retired = pools.flatMap((pool) => pool.retired).flatMap((host) => [host.id, ...diskKeys(host)]);
  const unguardedKinds = pools
    .filter((pool) => platform.isSet && pool.hosts.every((host) => guardedKeys(host).length === 0))
    .flatMap(({ name }) => [`${name}_set`, `${name}_hosts`]);
  return {
    enforced: settings.protect || hosts.some((host) => host.settings.protect),
    guarded: withKinds(cluster, (host) => (settings.protect ? guardedKeys(host) : guardableKeys(cluster, host))),
    guardedByName: withKinds(cluster, (host) => (host.protectedByName ? guardedKeys(host) : [])),
    released: [...retired, ...hosts.flatMap(releasedKeys), ...unguardedKinds],
  };
}

/** The keys that make the guard refuse `after` over `before`: it drops them without releasing them. */
export function droppedKeys(before: Cluster, after: Cluster): Set<string> {
  const held = after.settings.protect ? "guarded" : "guardedByName";
  const now = protectionOf(after);
  const accounted = new Set([...now[held], ...now.released]);
  return new Set(protectionOf(before)[held].filter((key) => !accounted.has(key)));
}
