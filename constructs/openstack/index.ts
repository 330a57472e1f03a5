import { TerraformResource } from "cdktf";
import type { Construct } from "constructs";
import { openstackSettings } from "../../model/platforms/openstack";
import { OpenstackProvider } from "../../providers/openstack/provider";
import type { PlatformBuilder } from "../machine";
import { literal } from "../text";
import { Firewall } from "./firewall";
import { Hosts } from "./hosts";
import { Network } from "./network";
import { markOwnership } from "./ownership";

/**
 * A resource stays in the region that its state records, whatever the provider's. Unless each one names the region,
 * a change would move the ports, whose network differs there, and leave the volumes behind.
 */
function placeInRegion(scope: Construct, region: string): void {
  for (const resource of scope.node.findAll().filter(TerraformResource.isTerraformResource)) {
    if (resource.terraformResourceType.startsWith("openstack_")) resource.addOverride("region", literal(region));
  }
}

export const builder: PlatformBuilder = {
  restartsFor: ["flavor_name", "flavor_id"],
  provider: (scope, cluster) =>
    new OpenstackProvider(scope, "openstack", {
      region: literal(openstackSettings.of(cluster).region),
      maxRetries: 10,
    }),
  machines(scope, context) {
    const { cluster } = context;
    const firewall = new Firewall(scope, "firewall", cluster);
    const network = new Network(scope, "network", { cluster, firewall });
    const { machines } = new Hosts(scope, "hosts", { context, network });
    markOwnership(scope, cluster);
    const { region } = openstackSettings.of(cluster);
    if (region !== undefined) placeInRegion(scope, region);
    return machines;
  },
};
