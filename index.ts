export { ClusterResources, type ClusterResourcesProps } from "./constructs/cluster";
export type { AttachedDisk, Machine } from "./constructs/machine";
export type { Cluster, Disk, Host, Pool } from "./model/cluster";
export { UserError } from "./model/report";
export type { Settings } from "./model/schema";
export { defineCluster, loadCluster } from "./profiles/environments";
export { ClusterStack, type ClusterStackProps } from "./stacks/cluster-stack";
export { addEnvironments, type AddedEnvironments } from "./stacks/environments";
export { addProviders } from "./stacks/providers";
