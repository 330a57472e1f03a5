import { Construct } from "constructs";
import type { Cluster } from "../model/cluster";
import { protectionOf } from "../model/protection";
import { addressOf, pin, RawBlocks } from "./elements";
import { TerraformData } from "./terraform-data";

/** Terraform prints this name when it refuses a plan, so the name carries the remedy. */
const guardId = "guards_data__to_delete_list_the_host_in_retired_or_mark_the_disk_removed_or_set_protect_false";

/**
 * Refuses a plan that drops a data disk or a stateful host. `prevent_destroy` on the resource itself
 * vanishes with its block; this resource is always there, with one instance for each guarded thing.
 */
export class Guard extends Construct {
  readonly resource: TerraformData;

  constructor(scope: Construct, id: string, cluster: Cluster) {
    super(scope, id);
    const { enforced, guarded, released } = protectionOf(cluster);
    this.resource = pin(new TerraformData(this, guardId, { lifecycle: { preventDestroy: enforced } }));
    this.resource.addOverride("for_each", `\${toset(${JSON.stringify(guarded)})}`);
    // An instance that moves to an address with no block is no longer protected, and is dropped.
    const moved = released.map((key) => ({
      from: `${addressOf(this.resource)}["${key}"]`,
      to: `terraform_data.released_${key}`,
    }));
    if (moved.length > 0) new RawBlocks(this, "released", { moved });
  }
}
