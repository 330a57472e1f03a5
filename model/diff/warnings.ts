import { stateLocation } from "../backend";
import type { Cluster, Host } from "../cluster";
import { droppedKeys, type Change } from "./hosts";

function quorumWarnings({ profile, hosts }: Cluster, changes: readonly Change[]): string[] {
  // Steps that run again take one host at a time, so their reboots cost no quorum.
  const goesDown = ({ action, causes }: Change): boolean =>
    action === "replaced" ||
    action === "deleted" ||
    (action === "restarted" && causes.some((cause) => cause !== "rerunSteps"));
  const down = new Set(changes.filter(goesDown).map(({ id }) => id));
  const quorums = new Set(Object.values(profile.roles ?? {}).flatMap(({ quorum }) => quorum ?? []));
  return [...quorums].flatMap((quorum) => {
    const members = hosts.filter(({ roles }) => roles.some((role) => profile.roles?.[role]?.quorum === quorum));
    const lost = members.filter(({ id }) => down.has(id)).length;
    if (lost === 0 || members.length - lost > members.length / 2) return [];
    const remedy = members.length > 2 ? "Make the change for one host at a time." : "Plan for an outage.";
    return [`This takes down ${lost} of ${members.length} ${quorum} hosts at once, which loses the quorum. ${remedy}`];
  });
}

function keptHostWarnings(cluster: Cluster, old: Host, now: Host, dropped: ReadonlySet<string>): string[] {
  const warnings: string[] = [];
  const matters = (role: string): boolean =>
    Boolean(cluster.profile.roles?.[role]?.stateful || cluster.profile.roles?.[role]?.quorum);
  for (const [verb, one, other] of [
    ["takes", now, old],
    ["gives up", old, now],
  ] as const) {
    const roles = one.roles.filter((role) => matters(role) && !other.roles.includes(role));
    if (roles.length > 0)
      warnings.push(`${now.name} ${verb} ${roles.join(", ")} in the inventory. Muster moves no data.`);
  }
  if (dropped.has(now.id))
    warnings.push(`${now.name} is no longer stateful, and the guard will refuse that. Set stateful: false on it.`);
  for (const { name, settings } of now.disks) {
    if (settings.sizeGiB >= (old.disks.find((disk) => disk.name === name)?.settings.sizeGiB ?? 0)) continue;
    warnings.push(
      `pools.${now.pool.name}: the disk ${name} cannot shrink, so the deploy will fail. Give it its old size back.`,
    );
  }
  return warnings;
}

export function warningsOf(before: Cluster, after: Cluster, changes: readonly Change[]): string[] {
  const warnings = quorumWarnings(before, changes);
  if (stateLocation(before) !== stateLocation(after)) {
    warnings.push("The backend changes. Move the state first: with an empty state, a deploy makes a second cluster.");
  }
  if (before.platform !== after.platform) {
    return [
      ...warnings,
      "The platform changes, and Terraform needs the old one to delete its machines. Destroy the cluster first.",
    ];
  }
  const dropped = droppedKeys(before, after);
  const oldHosts = new Map(before.hosts.map((host) => [host.id, host]));
  for (const host of after.hosts) {
    const old = oldHosts.get(host.id);
    if (old) warnings.push(...keptHostWarnings(after, old, host, dropped));
  }
  return [...new Set(warnings)];
}

export function renameWarning(oldName: string, newName: string): string {
  return `If the file is renamed from ${oldName} to ${newName}, so are its stack and state: a deploy makes a second cluster, and the first keeps running.`;
}

export const removalWarning =
  "The file is removed, which deletes nothing: its hosts keep running with no file to manage them. Destroy the cluster first.";
