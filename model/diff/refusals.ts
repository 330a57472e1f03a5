// Why Terraform will refuse a plan. Each of these mirrors a check in the Terraform JSON.
import type { Cluster, Host } from "../cluster";
import { droppedKeys } from "../protection";
import { disksThatStop, quorumRefusal, quorumsOf } from "../quorum";
import type { Change } from "./hosts";

export interface Refusal {
  /** With the remedy. */
  readonly message: string;
  /** The hosts and disks whose change is refused. */
  readonly ids: readonly string[];
}

function guardRefusals(before: Cluster, after: Cluster, changes: readonly Change[]): Refusal[] {
  const dropped = droppedKeys(before, after);
  const replaced = new Set(changes.filter(({ action }) => action === "replaced").map(({ id }) => id));
  const deleted = changes.filter(({ action, id }) => action === "deleted" && dropped.has(id)).map(({ id }) => id);
  const refusals: Refusal[] = [];
  if (deleted.length > 0) {
    const lift = after.settings.protect
      ? ", or set protect: false"
      : ". protect: false at the top does not release what said protect: true";
    const message = `The guard holds what this deletes. If you mean it, list the host in retired or mark the disk removed${lift}.`;
    refusals.push({ message, ids: deleted });
  }
  for (const host of after.hosts) {
    const isSet = after.platform.isSet?.(host.pool);
    const lost = [host, ...host.disks].filter(({ id, guarded }) => guarded && replaced.has(id)).map(({ id }) => id);
    if (lost.some((id) => isSet || id !== host.id)) {
      const message = `This replaces guarded data in the pool ${host.pool.name}. If you mean to lose it, set protect: false there.`;
      refusals.push({ message, ids: lost });
    } else if (lost.length > 0) {
      const message = `${host.name} is stateful. To replace it, set stateful: false on that host; its data disks stay guarded.`;
      refusals.push({ message, ids: lost });
    }
    if (dropped.has(host.id))
      refusals.push({ message: `${host.name} is no longer stateful. Say so with stateful: false on it.`, ids: [] });
  }
  if (refusals.length === 0 && dropped.size > 0)
    refusals.push({
      message: "This changes a guarded pool's kind. If you mean it, set protect: false there.",
      ids: [],
    });
  return refusals;
}

function quorumRefusals(before: Cluster, after: Cluster, changes: readonly Change[]): Refusal[] {
  const earlier = quorumsOf(before);
  const live = new Map([...earlier.values()].flat().map((host) => [host.id, host]));
  // Steps that run again take one host at a time, so their reboots cost no quorum.
  const takesDown = ({ action, causes }: Change): boolean =>
    action === "replaced" || (action === "restarted" && causes.some((cause) => cause !== "rerunSteps"));
  const disturbed = new Set(changes.filter(takesDown).map(({ id }) => id));
  const lacking = <T extends { id: string }>(then: readonly T[], now: readonly T[]): T[] =>
    then.filter(({ id }) => !now.some((each) => each.id === id));
  const goesDown = (host: Host): boolean => {
    const old = live.get(host.id);
    if (!old) return false;
    return disturbed.has(host.id) || lacking(disksThatStop(before, old), disksThatStop(after, host)).length > 0;
  };

  return [...quorumsOf(after)].flatMap(([name, members]) => {
    const down = [...members.filter(goesDown), ...lacking(earlier.get(name) ?? [], members)];
    if (down.length <= 1) return [];
    const who = down.map((host) => host.name).join(", ");
    return [{ message: quorumRefusal(name, who), ids: down.map(({ id }) => id) }];
  });
}

function platformRefusals(before: Cluster, after: Cluster): Refusal[] {
  const oldHosts = new Map(before.hosts.map((host) => [host.id, host]));
  return after.hosts.flatMap((host) => {
    const old = before.platform === after.platform ? oldHosts.get(host.id) : undefined;
    return ((old && after.platform.refusals?.(old, host)) ?? []).map((message) => ({ message, ids: [] }));
  });
}

export function refusalsOf(before: Cluster, after: Cluster, changes: readonly Change[]): Refusal[] {
  return [guardRefusals, quorumRefusals, platformRefusals].flatMap((find) => find(before, after, changes));
}
