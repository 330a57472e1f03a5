import { DataAwsInstance } from "@cdktf/provider-aws/lib/data-aws-instance";
import { DataAwsInstances } from "@cdktf/provider-aws/lib/data-aws-instances";
import type { TerraformResource } from "cdktf";
import type { Construct } from "constructs";
import type { Host } from "../../model/cluster";
import { addressOf, pin, RawBlocks } from "../elements";
import { interpolate } from "../text";

/**
 * Looks up the instance that a host adopts, and returns a bare expression for a list of it.
 * The list is empty once a rebuild has ended that instance; a plain look-up would then fail every plan.
 */
export function findAdopted(scope: Construct, host: Host): string | undefined {
  const { id } = host.settings.adopt;
  if (id === undefined) return undefined;
  const living = new DataAwsInstances(scope, `${host.id}_living`, {
    filter: [{ name: "instance-id", values: [id] }],
    instanceStateNames: ["pending", "running", "stopping", "stopped"],
  });
  const instance = new DataAwsInstance(scope, `${host.id}_adopted`, { instanceId: id });
  instance.addOverride("count", interpolate(`length(${addressOf(pin(living))}.ids)`));
  return addressOf(pin(instance));
}

/** Imports the resource by the one id in a list, or leaves it to be created if the list is empty. */
export function importIfFound(resource: TerraformResource, ids: string): void {
  const block = { for_each: interpolate(ids), to: addressOf(resource), id: interpolate("each.value") };
  new RawBlocks(resource, "import", { import: [block] });
}
