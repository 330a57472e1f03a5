// What a file's settings come to on Azure: names, defaults and places that checks, profiles and constructs share.
import type { Cluster, Disk, Host, Pool } from "../../cluster";
import { azureDiskSettings, azureSettings } from "./settings";
import { traitsOf } from "./sizes";

export interface Place {
  readonly group: string;
  readonly name: string;
}

export function placeOf(resourceId: string): Place {
  const parts = resourceId.split("/");
  return { group: parts[4] ?? "", name: parts.at(-1) ?? "" };
}

export function namesOf(cluster: Cluster): Record<"group" | "networkGroup" | "network" | "subnet", string> {
  const { location, resourceGroup, network, subnet } = azureSettings.of(cluster);
  const group = resourceGroup.name ?? `${cluster.name}-${location}`;
  return {
    group,
    networkGroup: network.resourceGroup ?? group,
    network: network.name ?? `${cluster.name}-vnet`,
    subnet: subnet.name ?? `${cluster.name}-subnet`,
  };
}

export function securityGroupName(cluster: Cluster, pool: string): string {
  return `${cluster.name}-${pool}-nsg`;
}

function isBastionPool(pool: Pool): boolean {
  return pool.name === pool.settings.ssh.bastion.pool;
}

export function isScaleSet(pool: Pool): boolean {
  return azureSettings.of(pool).scaleSet ?? !isBastionPool(pool);
}

export function scaleSetPlace(cluster: Cluster, pool: Pool): Place {
  const { adoptScaleSet } = azureSettings.of(pool);
  return adoptScaleSet
    ? placeOf(adoptScaleSet)
    : { group: namesOf(cluster).group, name: `${cluster.name}-${pool.name}` };
}

/** Clusters may share a group, so a name that the profile chose gains the cluster's unless it has it. */
export function machinePlace(cluster: Cluster, host: Host): Place {
  const { adopt, name } = host.settings;
  if (adopt.id !== undefined) return placeOf(adopt.id);
  const isOwn = name !== undefined || host.name.startsWith(`${cluster.name.replaceAll("_", "-")}-`);
  return { group: namesOf(cluster).group, name: isOwn ? host.name : `${cluster.name}-${host.name}` };
}

export function isAdopted(host: Host): boolean {
  return (host.settings.adopt.id ?? azureSettings.of(host).adoptScaleSet) !== undefined;
}

export function wantsPublicAddress(host: Host): boolean {
  return azureSettings.of(host).publicAddress ?? isBastionPool(host.pool);
}

/** A removed disk keeps its place, so that the disks after it keep theirs. */
export function lunOf(host: Host, disk: Disk): number {
  return azureDiskSettings.of(disk).lun ?? Object.keys(host.settings.disks).indexOf(disk.name);
}

export function dataDiskType(disk: Disk): string {
  return disk.settings.type ?? "Standard_LRS";
}

export function osDiskType({ settings: { rootDisk, size = "" } }: Host): string {
  return rootDisk.type ?? (traitsOf(size).premiumDisks ? "Premium_LRS" : "Standard_LRS");
}

/**
 * The hosts of a set that must stay with one member: those with a role that keeps state, forms a quorum, or is not
 * shared by the whole pool. Roles stack on the first hosts, so these come first, and the rest are interchangeable.
 */
export function leadersOf({ profile }: Cluster, { hosts }: Pool): Host[] {
  const common = hosts.at(-1)?.roles ?? [];
  const leads = (role: string): boolean =>
    !common.includes(role) || Boolean(profile.roles?.[role]?.stateful ?? profile.roles?.[role]?.quorum);
  return hosts.filter(({ roles }) => roles.some(leads));
}
