import { isOnlyBastion } from "../../model/bastion";
import { representatives, withRole, type Cluster } from "../../model/cluster";
import type { Naming, Profile, ProfilePort } from "../../model/profile";
import type { Report } from "../../model/report";
import { defaults } from "./defaults";
import { cloudConfig } from "./first-boot";
import { inventory } from "./inventory";
import { roles } from "./roles";
import { openshift3Settings } from "./settings";
import { applyVariables } from "./variables";

function hostName({ cluster, pool, number, settings }: Naming): string {
  const { clusterId = cluster.replaceAll("_", "-") } = openshift3Settings.of({ settings });
  // By the pool's name and not its roles, so that a change of role renames no host.
  const isNode = pool === "compute" || pool === "infra";
  return `${clusterId}-${isNode ? "node-" : ""}${pool}-${String(number).padStart(2, "0")}`;
}

function ports(cluster: Cluster): ProfilePort[] {
  const [inside, both] = [["cluster"], ["cluster", "clients"]];
  const firstHeld = (...choices: string[]): string[] => [
    choices.find((role) => withRole(cluster.hosts, role).length > 0) ?? "master",
  ];
  return [
    { purpose: "API and console", protocol: "tcp", ports: ["8443"], from: both, roles: ["master", "lb"] },
    { purpose: "router", protocol: "tcp", ports: ["80", "443"], from: both, roles: firstHeld("infra", "compute") },
    {
      purpose: "router statistics",
      protocol: "tcp",
      ports: ["1936"],
      from: inside,
      roles: firstHeld("infra", "compute"),
    },
    { purpose: "etcd", protocol: "tcp", ports: ["2379-2380"], from: inside, roles: firstHeld("etcd") },
    { purpose: "controllers", protocol: "tcp", ports: ["8444"], from: inside, roles: ["master"] },
    { purpose: "cluster DNS", protocol: "tcp", ports: ["8053"], from: inside, roles: ["master"] },
    { purpose: "cluster DNS", protocol: "udp", ports: ["8053"], from: inside, roles: ["master"] },
    { purpose: "kubelet and node exporter", protocol: "tcp", ports: ["9100", "10250"], from: inside },
    { purpose: "VXLAN overlay", protocol: "udp", ports: ["4789"], from: inside },
    { purpose: "NFS", protocol: "tcp", ports: ["2049"], from: inside, roles: ["nfs"] },
  ];
}

function check(cluster: Cluster, report: Report): void {
  if (withRole(cluster.hosts, "master").length === 0) {
    report.error(cluster, "pools", "no host has the role master. Add a pool named master, or give a pool that role.");
  }
  for (const host of representatives(cluster)) {
    if (host.roles.length > 0 || isOnlyBastion(host)) continue;
    report.warn(host, "roles", "is missing, so the installer will pass these hosts by. Add a role, such as compute.");
  }
}

/** Machines for openshift-ansible, the installer of OpenShift 3. */
export const openshift3: Profile = {
  name: "openshift3",
  settings: openshift3Settings,
  roles,
  defaults,
  overrides: applyVariables,
  implied: { "openshift3.clusterId": ({ name }) => name },
  hostName,
  ports,
  cloudConfig,
  check,
  inventory,
};
