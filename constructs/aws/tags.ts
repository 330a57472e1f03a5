import type { Cluster, Host } from "../../model/cluster";
import { environmentTag } from "../../model/environment-tag";
import { literal } from "../text";

/** The tags of something that the whole cluster shares. */
export function clusterTags(cluster: Cluster, name: string = cluster.name): Record<string, string> {
  return { Name: name, [environmentTag]: cluster.name };
}

export function hostTags(cluster: Cluster, host: Host, name: string = host.name): Record<string, string> {
  return { ...literal(host.settings.tags), ...clusterTags(cluster, name) };
}
