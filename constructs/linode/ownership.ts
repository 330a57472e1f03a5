import type { Construct } from "constructs";
import type { Cluster } from "../../model/cluster";
import { environmentTag } from "../../model/environment-tag";
import { InstanceConfigA } from "../../providers/linode/instance-config";

/** A new Linode's config says whose it is. A tag would not do, since a restricted user cannot set one. */
export function markOwnership(scope: Construct, { name }: Cluster): void {
  for (const resource of scope.node.findAll()) {
    if (resource instanceof InstanceConfigA) resource.comments = `${environmentTag} ${name}`;
  }
}
