import { stateLocation } from "../backend";
import type { Cluster, Host } from "../cluster";
import { guardedKeys, protectionOf } from "../protection";

const namesShown = 5;

/** What was guarded, is still there, and is guarded no longer. */
function liftedWarnings(before: Cluster, after: Cluster): string[] {
  const wasGuarded = new Set(before.hosts.flatMap(guardedKeys));
  const released = new Set(protectionOf(after).released);
  const lifted = after.hosts
    .flatMap((host) => [host, ...host.disks.map(({ id, name }) => ({ id, name: `the disk ${name} of ${host.name}` }))])
    .filter(({ id }) => wasGuarded.has(id) && released.has(id))
    .map(({ name }) => name);
  const more = lifted.length > namesShown ? `, and ${lifted.length - namesShown} more` : "";
  if (lifted.length > 0)
    return [
      `This lifts protection from ${lifted.slice(0, namesShown).join(", ")}${more}. Nothing will then refuse their loss.`,
    ];
  return before.settings.protect && !after.settings.protect ? ["This lifts protection at the top of the file."] : [];
}

function keptHostWarnings(cluster: Cluster, old: Host, now: Host): string[] {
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
  for (const { name, settings } of now.disks) {
    if (settings.sizeGiB >= (old.disks.find((disk) => disk.name === name)?.settings.sizeGiB ?? 0)) continue;
    warnings.push(
      `pools.${now.pool.name}: the disk ${name} cannot shrink, so the deploy will fail. Give it its old size back.`,
    );
  }
  return warnings;
}

export function warningsOf(before: Cluster, after: Cluster): string[] {
  const warnings = liftedWarnings(before, after);
  if (stateLocation(before) !== stateLocation(after)) {
    warnings.push("The backend changes. Move the state first: with an empty state, a deploy makes a second cluster.");
  }
  if (before.platform !== after.platform) {
    return [
      ...warnings,
      "The platform changes, and Terraform needs the old one to delete its machines. Destroy the cluster first.",
    ];
  }
  warnings.push(...(after.platform.warnings?.(before, after) ?? []));
  const oldHosts = new Map(before.hosts.map((host) => [host.id, host]));
  for (const host of after.hosts) {
    const old = oldHosts.get(host.id);
    if (old) warnings.push(...keptHostWarnings(after, old, host));
  }
  return [...new Set(warnings)];
}

export function renameWarning(oldName: string, newName: string): string {
  return `If the file is renamed from ${oldName} to ${newName}, so are its stack and state: a deploy makes a second cluster, and the first keeps running.`;
}

export const removalWarning =
  "The file is removed, which deletes nothing: its hosts keep running with no file to manage them. Destroy the cluster first.";
