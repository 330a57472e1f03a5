import type { Construct } from "constructs";
import type { Cluster } from "../../model/cluster";
import { environmentTag } from "../../model/environment-tag";
import { InstanceConfigA } from "../../providers/linode/instance-config";

/** The first line of a config's comments says whose its Linode is. A restricted user cannot set a tag. */
export function markOwnership(scope: Construct, { name }: Cluster): void {
  for (const resource of scope.node.findAll()) {
    if (!(resource instanceof InstanceConfigA)) continue;
    resource.comments = `${environmentTag} ${name}\n${resource.commentsInput ?? ""}`.trim();
  }
}
