import type { Host } from "../../model/cluster";
import type { Role } from "../../model/profile";

export const roles: Readonly<Record<string, Role>> = {
  namenode: { stateful: true },
  resourcemanager: {},
  accumulomaster: {},
  zookeeper: { stateful: true, quorum: "ZooKeeper" },
  worker: {},
  journalnode: { stateful: true, quorum: "HDFS journal" },
  zkfc: {},
  client: {},
  metrics: {},
  fluo: {},
  fluo_yarn: {},
  spark: {},
  mesosmaster: {},
  swarmmanager: {},
  elkserver: {},
};

export const requiredRoles = ["namenode", "resourcemanager", "accumulomaster", "zookeeper", "worker"];
export const haRoles = ["journalnode", "zkfc"];
/** The cluster stops, or loses data, when the host of one of these goes. */
export const leaderRoles = [...requiredRoles.filter((role) => role !== "worker"), ...haRoles];

/** Muchos fails on a host that has no service. */
export function servicesOf(host: Host): readonly string[] {
  return host.roles.length > 0 ? [...new Set(host.roles)] : ["client"];
}
