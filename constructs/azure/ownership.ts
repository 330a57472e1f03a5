import { TerraformResource } from "cdktf";
import type { Construct } from "constructs";
import type { Cluster } from "../../model/cluster";
import { environmentTag } from "../../model/environment-tag";

/** Tags each new resource with its environment, since a name alone may be someone else's. Live ones are left alone. */
export function markOwnership(scope: Construct, { name }: Cluster): void {
  for (const resource of scope.node.findAll().filter(TerraformResource.isTerraformResource)) {
    if (!("tagsInput" in resource)) continue;
    Object.assign(resource, { tags: { ...(resource.tagsInput as object), [environmentTag]: name } });
    const ignored = resource.lifecycle?.ignoreChanges ?? [];
    if (ignored === "all") continue;
    resource.lifecycle = { ...resource.lifecycle, ignoreChanges: [...ignored, `tags["${environmentTag}"]`] };
  }
}
