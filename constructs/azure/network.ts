import { DataAzurermSubnet } from "@cdktf/provider-azurerm/lib/data-azurerm-subnet";
import { NatGateway } from "@cdktf/provider-azurerm/lib/nat-gateway";
import { NatGatewayPublicIpAssociation } from "@cdktf/provider-azurerm/lib/nat-gateway-public-ip-association";
import { PublicIp } from "@cdktf/provider-azurerm/lib/public-ip";
import { ResourceGroup } from "@cdktf/provider-azurerm/lib/resource-group";
import { Subnet } from "@cdktf/provider-azurerm/lib/subnet";
import { SubnetNatGatewayAssociation } from "@cdktf/provider-azurerm/lib/subnet-nat-gateway-association";
import { VirtualNetwork } from "@cdktf/provider-azurerm/lib/virtual-network";
import type { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import type { Cluster } from "../../model/cluster";
import { namesOf, wantsPublicAddress } from "../../model/platforms/azure/layout";
import { azureSettings } from "../../model/platforms/azure/settings";
import { addressOf, forget, pin } from "../elements";
import { TerraformData } from "../terraform-data";
import { interpolate, literal } from "../text";

/** Where a resource is made. */
export interface Placement {
  readonly resourceGroupName: string;
  readonly location: string;
}

/** The resource group, the network, the subnet and its way out. What exists already is only read. */
export class Network extends Construct {
  readonly placement: Placement;
  readonly subnet: Subnet | DataAzurermSubnet;
  readonly subnetRange: string;
  /** Changes when the cluster moves to another subnet, which nothing inside the old one survives. */
  readonly subnetMarker: string;
  /** What a host needs before it boots, since first boot installs packages. */
  readonly wayOut: TerraformResource[];

  constructor(
    scope: Construct,
    id: string,
    private readonly cluster: Cluster,
  ) {
    super(scope, id);
    const { location, resourceGroup, network, subnet } = azureSettings.of(cluster);
    const names = namesOf(cluster);
    const tags = literal(cluster.settings.tags);
    const resourceGroupName = resourceGroup.existing
      ? this.letGo(ResourceGroup.tfResourceType, names.group)
      : this.make(ResourceGroup, { name: names.group, location, tags }).name;
    this.placement = { resourceGroupName, location };

    const inNetwork = {
      name: names.subnet,
      resourceGroupName: network.resourceGroup ?? resourceGroupName,
      virtualNetworkName: network.existing
        ? this.letGo(VirtualNetwork.tfResourceType, names.network)
        : this.make(VirtualNetwork, { ...this.placement, name: names.network, addressSpace: [network.cidr], tags })
            .name,
    };
    if (subnet.existing) {
      this.letGo(Subnet.tfResourceType, names.subnet);
      // A subnet that Muster made is in the cluster's group. Its way out goes with it, or the hosts would lose theirs.
      const wayOut = [PublicIp, NatGateway, NatGatewayPublicIpAssociation, SubnetNatGatewayAssociation];
      if (resourceGroup.existing)
        forget(
          this,
          "way_out",
          wayOut.map(({ tfResourceType }) => `${tfResourceType}.cluster`),
        );
      this.subnet = this.make(DataAzurermSubnet, inNetwork);
      this.subnetRange = interpolate(
        `[for range in ${addressOf(this.subnet)}.address_prefixes : range if !strcontains(range, ":")][0]`,
      );
    } else {
      this.subnet = this.make(Subnet, {
        ...inNetwork,
        addressPrefixes: [subnet.cidr],
        serviceEndpoints: subnet.serviceEndpoints,
      });
      this.subnetRange = subnet.cidr;
    }

    const input = `${names.networkGroup}/${names.network}/${names.subnet}`;
    this.subnetMarker = addressOf(pin(new TerraformData(this, "subnet", { input })));
    const needsGateway = !subnet.existing && (subnet.natGateway ?? !cluster.hosts.every(wantsPublicAddress));
    this.wayOut = needsGateway ? this.natGateway(tags) : [];
  }

  private natGateway(tags: Record<string, string>): TerraformResource[] {
    const common = { ...this.placement, name: `${this.cluster.name}-nat`, tags };
    const address = this.make(PublicIp, { ...common, allocationMethod: "Static" });
    const { id: natGatewayId } = this.make(NatGateway, common);
    return [
      this.make(NatGatewayPublicIpAssociation, { natGatewayId, publicIpAddressId: address.id }),
      this.make(SubnetNatGatewayAssociation, { natGatewayId, subnetId: this.subnet.id }),
    ];
  }

  /** A cluster has one of each of these, so they all have the logical id `cluster`. */
  private make<Config, Made extends Parameters<typeof pin>[0]>(
    Type: new (scope: Construct, id: string, config: Config) => Made,
    config: NoInfer<Config>,
  ): Made {
    return pin(new Type(new Construct(this, Type.name), "cluster", config));
  }

  /** If Muster made it and the file now calls it existing, it is forgotten instead of deleted. */
  private letGo(type: string, name: string): string {
    forget(this, type, [`${type}.cluster`]);
    return name;
  }
}
