import type { Cluster, Disk, Host } from "../cluster";
import { effects, type Effect } from "../setting";
import { settingsComparer, type Cause } from "./settings";

export type Action = "added" | "adopted" | "changed" | "restarted" | "replaced" | "deleted";

/** What a deploy does to one host or one data disk. */
export interface Change {
  /** The logical id. */
  readonly id: string;
  readonly host: string;
  /** Undefined when the change is to the host itself. */
  readonly disk: string | undefined;
  readonly action: Action;
  /** The settings that cause it. */
  readonly causes: readonly string[];
}

export interface HostChanges {
  readonly changes: Change[];
  /** Settings that changed, and leave existing hosts as they are. */
  readonly newHostsOnly: string[];
}

const actionOf: Partial<Record<Effect, Action>> = {
  "in-place": "changed",
  restart: "restarted",
  replace: "replaced",
  delete: "replaced",
};

/** The strongest of some causes' actions, with every cause that acts at all. */
function outcome(causes: readonly Cause[]): { action: Action; causes: string[] } | undefined {
  const acting = causes
    .filter(({ effect }) => actionOf[effect])
    .sort((a, b) => effects.indexOf(b.effect) - effects.indexOf(a.effect));
  const action = acting[0] && actionOf[acting[0].effect];
  return action && { action, causes: acting.map(({ setting }) => setting) };
}

function causesOnDisk(cluster: Cluster, host: Host, disk: Disk, causes: readonly Cause[]): Cause[] {
  const diesWithHost = cluster.platform.isSet?.(host.pool);
  return causes.flatMap((cause) => {
    if (cause.disk === disk.name) return [cause.effect === "restart" ? { ...cause, effect: "in-place" } : cause];
    if (cause.disk !== undefined) return [];
    if (cause.effect === "delete" || (cause.effect === "replace" && diesWithHost)) return [cause];
    return cause.effect === "in-place" && cluster.platform.settingsOnDisks?.includes(cause.setting) ? [cause] : [];
  });
}

/** Why a host is in only one of the two versions. */
function membershipCause(host: Host, before: Cluster | undefined, after: Cluster): string {
  if (before && before.platform !== after.platform) return "platform";
  const [old, now] = [before, after].map(
    (cluster) => cluster?.pools.find(({ name }) => name === host.pool.name)?.settings,
  );
  if (!old || !now) return `pools.${host.pool.name}`;
  const isListed = old.retired.includes(host.number) !== now.retired.includes(host.number);
  return `pools.${host.pool.name}.${isListed || old.count === now.count ? "retired" : "count"}`;
}

export function compareHosts(before: Cluster | undefined, after: Cluster): HostChanges {
  const changes: Change[] = [];
  const newHostsOnly = new Set<string>();
  const record = (host: Host, disk: Disk | undefined, action: Action, causes: string[]): void => {
    changes.push({ id: (disk ?? host).id, host: host.name, disk: disk?.name, action, causes });
  };
  const addDisk = (host: Host, disk: Disk, cause: string): void =>
    record(host, disk, disk.adoptedId ? "adopted" : "added", [cause]);

  const isComparable = before?.platform === after.platform;
  const compare = before && isComparable ? settingsComparer(before, after) : undefined;
  const leaving = new Map(before?.hosts.map((host) => [host.id, host]));
  for (const host of after.hosts) {
    const old = leaving.get(host.id);
    if (!old || !compare) {
      const cause = membershipCause(host, before, after);
      record(host, undefined, host.settings.adopt.id ? "adopted" : "added", [cause]);
      for (const disk of host.disks) addDisk(host, disk, cause);
      continue;
    }
    leaving.delete(host.id);
    const causes = compare(old, host);
    for (const { setting, effect } of causes) if (effect === "new-hosts") newHostsOnly.add(setting);
    const onlyIn = (one: Host, other: Host): Disk[] =>
      one.disks.filter(({ id }) => !other.disks.some((disk) => disk.id === id));
    const [gained, lost] = [onlyIn(host, old), onlyIn(old, host)];
    const onHost = outcome([
      // A disk's own replacement reaches its host only as a new attachment.
      ...causes.map((cause): Cause =>
        cause.disk && actionOf[cause.effect] === "replaced" ? { ...cause, effect: "in-place" } : cause,
      ),
      ...[...gained, ...lost].map((disk): Cause => {
        const stops = lost.includes(disk) && after.platform.stopsToDetach?.(disk);
        return { setting: `disks.${disk.name}`, disk: disk.name, effect: stops ? "restart" : "in-place" };
      }),
    ]);
    if (onHost) record(host, undefined, onHost.action, onHost.causes);
    for (const disk of host.disks) {
      const onDisk = outcome(causesOnDisk(after, host, disk, causes));
      if (gained.includes(disk)) addDisk(host, disk, `disks.${disk.name}`);
      else if (onDisk) record(host, disk, onDisk.action, onDisk.causes);
    }
    for (const disk of lost) record(host, disk, "deleted", [`disks.${disk.name}`]);
  }
  for (const host of leaving.values()) {
    for (const disk of [undefined, ...host.disks])
      record(host, disk, "deleted", [membershipCause(host, before, after)]);
  }
  return { changes, newHostsOnly: [...newHostsOnly] };
}
