import { withRole, type Cluster, type Host } from "../../model/cluster";
import { listedAddress } from "../../model/platforms/vsphere";
import { openshift4Settings } from "./settings";

/** For each role: its Ignition file's name, and the least hardware that OpenShift supports. */
export const nodeKinds = {
  bootstrap: { ignition: "bootstrap", cores: 4, memoryMiB: 16_384 },
  "control-plane": { ignition: "master", cores: 4, memoryMiB: 16_384 },
  compute: { ignition: "worker", cores: 2, memoryMiB: 8192 },
} as const;
export type NodeRole = keyof typeof nodeKinds;

/** The checks see to it that a host has exactly one role. */
export function roleOf(host: Host): NodeRole {
  return host.roles[0] as NodeRole;
}

/** What a node keeps for life. Another identity takes another machine. */
export function identityOf(host: Host): string {
  return `${host.fqdn} ${roleOf(host)}`;
}

/** The checks see to it that every node has one. */
export function nodeAddress(host: Host): string {
  return listedAddress(host) ?? "";
}

/** Undefined once the file says that bootstrapping is done. */
export function bootstrapNode(cluster: Cluster): Host | undefined {
  return withRole(cluster.hosts, "bootstrap")[0];
}

/** The checks see to it that there is one. */
export function domainOf({ settings }: Cluster | Host): string {
  return settings.domain ?? "";
}

export function internalAddress(cluster: Cluster): string {
  const { helper } = openshift4Settings.of(cluster);
  return helper.internalAddress ?? helper.address;
}

export function helperAddresses(cluster: Cluster): string[] {
  return [...new Set([openshift4Settings.of(cluster).helper.address, internalAddress(cluster)])];
}
