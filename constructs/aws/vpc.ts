import { DataAwsAvailabilityZones } from "@cdktf/provider-aws/lib/data-aws-availability-zones";
import { DataAwsSubnet } from "@cdktf/provider-aws/lib/data-aws-subnet";
import { DataAwsSubnets } from "@cdktf/provider-aws/lib/data-aws-subnets";
import { DataAwsVpc } from "@cdktf/provider-aws/lib/data-aws-vpc";
import { Eip } from "@cdktf/provider-aws/lib/eip";
import { InternetGateway } from "@cdktf/provider-aws/lib/internet-gateway";
import { NatGateway } from "@cdktf/provider-aws/lib/nat-gateway";
import { Route } from "@cdktf/provider-aws/lib/route";
import { RouteTable } from "@cdktf/provider-aws/lib/route-table";
import { RouteTableAssociation } from "@cdktf/provider-aws/lib/route-table-association";
import { Subnet } from "@cdktf/provider-aws/lib/subnet";
import { Vpc as VpcResource } from "@cdktf/provider-aws/lib/vpc";
import { Construct } from "constructs";
import type { Cluster, Host } from "../../model/cluster";
import { environmentTag } from "../../model/environment-tag";
import { makesVpc } from "../../model/platforms/aws";
import { awsSettings, defaultCidr } from "../../model/platforms/aws/settings";
import { addressOf, forget, once, pin } from "../elements";
import { interpolate } from "../text";
import type { Catalog } from "./catalog";
import { required } from "./conditions";
import { clusterTags } from "./tags";

export interface Vpc {
  /** An attribute's value. */
  readonly id: string;
  /** Addresses of what must exist before a host can reach the internet. */
  readonly routes: readonly string[];
  /** A bare expression for the subnet that the file gives a new host. */
  subnetOf(host: Host): string;
}

const everywhere = "0.0.0.0/0";
const zoneLetters = JSON.stringify([..."abcdefgh"]);

/**
 * A public and a private subnet in every zone of the region. Subnets are free, and this way no edit of
 * `zones` or `aws.publicIp` removes one from under a live host.
 */
class MadeVpc extends Construct implements Vpc {
  readonly id: string;
  readonly routes: string[];

  constructor(
    scope: Construct,
    private readonly cluster: Cluster,
    private readonly catalog: Catalog,
  ) {
    super(scope, "vpc");
    const { cidr = defaultCidr, natGateway } = awsSettings.of(cluster);
    const tags = clusterTags(cluster);
    const vpc = pin(new VpcResource(this, "cluster", { cidrBlock: cidr, enableDnsHostnames: true, tags }));
    const vpcId = (this.id = interpolate(`${addressOf(vpc)}.id`));
    const filter = [{ name: "zone-type", values: ["availability-zone"] }];
    const zones = `${addressOf(pin(new DataAwsAvailabilityZones(this, "region", { filter })))}.names`;
    const publicSubnets = this.addSubnets("public", cidr, zones);
    this.addSubnets("private", cidr, zones);

    const gateway = pin(new InternetGateway(this, "internet", { vpcId, tags }));
    const table = pin(new RouteTable(this, "public_routes", { vpcId, tags }));
    const destination = { destinationCidrBlock: everywhere };
    const route = pin(
      new Route(this, "to_internet", { ...destination, routeTableId: table.id, gatewayId: gateway.id }),
    );
    const subnetId = interpolate(`${publicSubnets}[each.key].id`);
    const use = pin(new RouteTableAssociation(this, "public_routing", { routeTableId: table.id, subnetId }));
    use.addOverride("for_each", interpolate(`toset(${zones})`));
    this.routes = [addressOf(route), addressOf(use)];
    if (!natGateway) return;

    const address = pin(new Eip(this, "nat_address", { domain: "vpc", tags, dependsOn: [gateway] }));
    const firstSubnet = interpolate(`${publicSubnets}[${zones}[0]].id`);
    const nat = pin(new NatGateway(this, "nat", { allocationId: address.allocationId, subnetId: firstSubnet, tags }));
    // The private subnets have no table of their own, so they use the main one.
    const toNat = new Route(this, "to_nat", {
      ...destination,
      routeTableId: vpc.mainRouteTableId,
      natGatewayId: nat.id,
    });
    this.routes.push(addressOf(pin(toNat)));
  }

  subnetOf(host: Host): string {
    return `aws_subnet.${awsSettings.of(host).publicIp === false ? "private" : "public"}[${this.catalog.zoneOf(host)}]`;
  }

  /** A subnet's range follows from its zone's letter, so a new zone moves none. */
  private addSubnets(tier: "public" | "private", cidr: string, zones: string): string {
    const position = `index(${zoneLetters}, substr(each.key, -1, 1))${tier === "private" ? " + 8" : ""}`;
    const subnets = new Subnet(this, tier, {
      vpcId: this.id,
      availabilityZone: interpolate("each.key"),
      cidrBlock: interpolate(`cidrsubnet("${cidr}", 4, ${position})`),
      mapPublicIpOnLaunch: tier === "public",
      tags: clusterTags(this.cluster, `${this.cluster.name}-${tier}-${interpolate("each.key")}`),
    });
    subnets.addOverride("for_each", interpolate(`toset(${zones})`));
    return addressOf(pin(subnets));
  }
}

/** All that `MadeVpc` can make. */
const madeAddresses = [
  ...["aws_vpc.cluster", "aws_subnet.public", "aws_subnet.private", "aws_internet_gateway.internet"],
  ...["aws_route_table.public_routes", "aws_route.to_internet", "aws_route_table_association.public_routing"],
  ...["aws_eip.nat_address", "aws_nat_gateway.nat", "aws_route.to_nat"],
];

class ExistingVpc extends Construct implements Vpc {
  readonly id: string;
  readonly routes = [];
  private readonly listed = once((id) => addressOf(pin(new DataAwsSubnet(this, id, { id }))));

  private readonly inZone = once((key, index) => {
    const [zone, isPublic] = JSON.parse(key) as [string, boolean];
    const isDefault = awsSettings.of(this.cluster).vpc === "default";
    const filter = [
      { name: "vpc-id", values: [this.id] },
      ...(zone ? [{ name: "availability-zone", values: [interpolate(zone)] }] : []),
      ...(isDefault ? [{ name: "default-for-az", values: ["true"] }] : []),
    ];
    const remedy = "The VPC has no subnet in a host's zone. Change zones, or list aws.subnets.";
    const lifecycle = { postcondition: [required("length(self.ids) > 0", remedy)] };
    const found = addressOf(pin(new DataAwsSubnets(this, `subnets_in_zone_${index + 1}`, { filter, lifecycle })));
    // A VPC that Muster once made has two subnets in each zone, and a host still belongs in the same one of them.
    const asMade = [
      { name: `tag:${environmentTag}`, values: [this.cluster.name] },
      { name: "map-public-ip-on-launch", values: [String(isPublic)] },
    ];
    const made = pin(new DataAwsSubnets(this, `made_subnets_in_zone_${index + 1}`, { filter: [...filter, ...asMade] }));
    const id = interpolate(`concat(sort(${addressOf(made)}.ids), sort(${found}.ids))[0]`);
    return addressOf(pin(new DataAwsSubnet(this, `subnet_in_zone_${index + 1}`, { id })));
  });

  constructor(
    scope: Construct,
    private readonly cluster: Cluster,
    private readonly catalog: Catalog,
  ) {
    super(scope, "vpc");
    // Only the plan can tell whether the file names the VPC that Muster made, and what to forget is fixed before that.
    forget(this, "network", madeAddresses);
    const { vpc } = awsSettings.of(cluster);
    const [subnet = ""] = [cluster, ...cluster.pools, ...cluster.hosts].flatMap((each) => awsSettings.of(each).subnets);
    if (vpc === undefined) this.id = interpolate(`${this.listed(subnet)}.vpc_id`);
    else this.id = pin(new DataAwsVpc(this, "existing", vpc === "default" ? { default: true } : { id: vpc })).id;
  }

  subnetOf(host: Host): string {
    const { subnets, vpc, publicIp = true } = awsSettings.of(host);
    const subnet = subnets[(host.number - 1) % subnets.length];
    if (subnet) return this.listed(subnet);
    // The default VPC has a subnet in every zone. Another may not, so without a zone any of its subnets will do.
    return this.inZone(JSON.stringify([host.zone || vpc === "default" ? this.catalog.zoneOf(host) : "", publicIp]));
  }
}

export function vpcOf(scope: Construct, cluster: Cluster, catalog: Catalog): Vpc {
  return new (makesVpc(cluster) ? MadeVpc : ExistingVpc)(scope, cluster, catalog);
}
