import type { Role } from "../../model/profile";

/** The first of these that a host has gives its tags, its node label and its disk. */
const kinds = {
  master: { hostType: "master", subHostType: "default", rootGiB: 25, disk: "docker", diskGiB: 10 },
  infra: { hostType: "node", subHostType: "infra", rootGiB: 85, disk: "docker", diskGiB: 32 },
  compute: { hostType: "node", subHostType: "compute", rootGiB: 85, disk: "docker", diskGiB: 32 },
  etcd: { hostType: "etcd", subHostType: "default", rootGiB: 25, disk: "etcd", diskGiB: 32 },
} as const;

export type KindName = keyof typeof kinds;
export type Kind = (typeof kinds)[KindName] & { readonly name: KindName };

export const roles: Readonly<Record<string, Role>> = {
  etcd: { stateful: true, quorum: "etcd" },
  // A master's root disk holds the cluster's certificate authority, and etcd too where that has no hosts of its own.
  master: { stateful: true, quorum: "control plane" },
  infra: {},
  compute: {},
  lb: {},
  nfs: { stateful: true },
};

/** Undefined for a host that is no part of OpenShift itself, such as a bastion. */
export function kindOf(hostRoles: readonly string[]): Kind | undefined {
  const name = (Object.keys(kinds) as KindName[]).find((each) => hostRoles.includes(each));
  return name && { name, ...kinds[name] };
}

/** The roles of a `roles` setting, in either of its forms. */
export function roleNames(setting: unknown): string[] {
  return Array.isArray(setting) ? (setting as string[]) : Object.keys(setting ?? {});
}
