import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import type { Cluster } from "../model/cluster";
import { protectionOf } from "../model/protection";
import { addressOf, importedAddresses, pin, RawBlocks } from "./elements";
import type { Machine } from "./machine";
import type { Readiness } from "./readiness";
import { TerraformData } from "./terraform-data";

export interface GuardProps {
  readonly cluster: Cluster;
  readonly machines: readonly Machine[];
  readonly readiness: Readiness | undefined;
}

/** Terraform prints these names when it refuses a plan, so they carry the remedy. */
const guardId = "guards_data__to_delete_list_the_host_in_retired_or_mark_the_disk_removed_or_set_protect_false";
const witnessId = (guarded: string): string => `guards_${guarded}__to_replace_it_set_protect_false`;

/**
 * Refuses a plan that drops a data disk or a stateful host. `prevent_destroy` on the resource itself
 * vanishes with its block; this resource is always there, with one instance for each guarded thing.
 */
export class Guard extends Construct {
  readonly resource: TerraformData;

  constructor(scope: Construct, id: string, { cluster }: GuardProps) {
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
    this.watchForReplacement(scope);
  }

  /**
   * Moves `prevent_destroy` from each resource to a witness that is made after it, and replaced whenever it is.
   * A create that fails or is interrupted leaves a tainted resource, which the next deploy must be free to replace:
   * it holds no data yet, and has no witness yet.
   */
  private watchForReplacement(scope: Construct): void {
    // An imported resource holds data before it can have a witness, so it keeps its own protection.
    const imported = importedAddresses(scope);
    for (const resource of scope.node.findAll()) {
      if (!(resource instanceof TerraformResource) || !resource.lifecycle?.preventDestroy) continue;
      if (resource === this.resource || imported.has(addressOf(resource))) continue;
      resource.lifecycle = { ...resource.lifecycle, preventDestroy: false };
      const lifecycle = { preventDestroy: true, replaceTriggeredBy: [`${addressOf(resource)}.id`] };
      pin(new TerraformData(this, witnessId(resource.friendlyUniqueId), { lifecycle }));
    }
  }
}
