import {
  NetworkSecurityGroup,
  type NetworkSecurityGroupSecurityRule,
} from "@cdktf/provider-azurerm/lib/network-security-group";
import { Token } from "cdktf";
import { Construct } from "constructs";
import type { Cluster, Pool } from "../../model/cluster";
import { firewallRules, formatPorts, type Rule } from "../../model/firewall";
import { securityGroupName } from "../../model/platforms/azure/layout";
import { azureSettings } from "../../model/platforms/azure/settings";
import { once, pin } from "../elements";
import { literal } from "../text";
import { Membership } from "./membership";
import type { Network } from "./network";

export interface FirewallProps {
  readonly cluster: Cluster;
  readonly network: Network;
}

const protocols = { tcp: "Tcp", udp: "Udp", icmp: "Icmp", all: "*" };
const priorities = { first: 100, last: 4096 };

/** In JSON, Terraform wants every attribute of an inline rule. */
const inbound = {
  direction: "Inbound",
  description: "",
  sourcePortRange: "*",
  sourcePortRanges: [],
  sourceAddressPrefixes: [],
  sourceApplicationSecurityGroupIds: [],
  destinationPortRange: "*",
  destinationPortRanges: [],
  destinationAddressPrefix: "*",
  destinationAddressPrefixes: [],
  destinationApplicationSecurityGroupIds: [],
};

/** Azure's own defaults admit the whole virtual network, with everything that is peered to it. */
const closingRule: NetworkSecurityGroupSecurityRule = {
  ...inbound,
  name: "nothing_else",
  priority: priorities.last,
  access: "Deny",
  protocol: "*",
  sourceAddressPrefix: "VirtualNetwork",
};

/** A security group for each pool. Its rules are inline, so that they change in one step. */
export class Firewall extends Construct {
  /** Only in an existing subnet. One that Muster made holds nothing but the cluster, so its range names the members. */
  readonly membership: Membership | undefined;
  private readonly rules: Rule[];
  private readonly group = once((pool) => {
    const { cluster, network } = this.props;
    const rules = this.rules.filter((rule) => (rule.pool ?? pool) === pool).flatMap((rule) => this.allow(rule));
    return pin(
      new NetworkSecurityGroup(this, `pool_${pool}`, {
        ...network.placement,
        name: securityGroupName(cluster, pool),
        securityRule: [...rules.map((rule, index) => ({ ...rule, priority: priorities.first + index })), closingRule],
        tags: literal(cluster.settings.tags),
      }),
    );
  });

  constructor(
    scope: Construct,
    id: string,
    private readonly props: FirewallProps,
  ) {
    super(scope, id);
    this.rules = firewallRules(props.cluster);
    this.membership = azureSettings.of(props.cluster).subnet.existing
      ? new Membership(this, "membership", props)
      : undefined;
  }

  groupOf(pool: Pool): NetworkSecurityGroup {
    return this.group(pool.name);
  }

  private allow(rule: Rule): NetworkSecurityGroupSecurityRule[] {
    const { membership } = this;
    const allowed = {
      ...inbound,
      name: rule.id,
      description: literal(rule.purpose),
      access: "Allow",
      protocol: protocols[rule.protocol],
      sourceAddressPrefix: "",
      destinationPortRange: rule.ports ? formatPorts(rule) : "*",
    };
    if (rule.source !== "cluster") return [{ ...allowed, sourceAddressPrefix: rule.source }];
    if (!membership) return [{ ...allowed, sourceAddressPrefix: this.props.network.subnetRange }];
    // One rule cannot name both a group and addresses.
    return [
      { ...allowed, sourceApplicationSecurityGroupIds: [membership.group.id] },
      { ...allowed, name: `${rule.id}_listed`, sourceAddressPrefixes: Token.asList(membership.addresses) },
    ];
  }
}
