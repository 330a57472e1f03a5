import {
  NetworkSecurityGroup,
  type NetworkSecurityGroupSecurityRule,
} from "@cdktf/provider-azurerm/lib/network-security-group";
import { Construct } from "constructs";
import type { Cluster, Pool } from "../../model/cluster";
import { firewallRules, formatPorts, type Rule } from "../../model/firewall";
import { once, pin } from "../elements";
import { literal } from "../text";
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
  private readonly rules: Rule[];
  private readonly group = once((pool) => {
    const { cluster, network } = this.props;
    const rules = this.rules.filter((rule) => (rule.pool ?? pool) === pool);
    return pin(
      new NetworkSecurityGroup(this, `pool_${pool}`, {
        ...network.placement,
        name: `${cluster.name}-${pool}-nsg`,
        securityRule: [...rules.map((rule, index) => this.allow(rule, index)), closingRule],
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
  }

  groupOf(pool: Pool): NetworkSecurityGroup {
    return this.group(pool.name);
  }

  private allow(rule: Rule, index: number): NetworkSecurityGroupSecurityRule {
    return {
      ...inbound,
      name: rule.id,
      description: literal(rule.purpose),
      priority: priorities.first + index,
      access: "Allow",
      protocol: protocols[rule.protocol],
      sourceAddressPrefix: rule.source === "cluster" ? this.props.network.subnetRange : rule.source,
      destinationPortRange: rule.ports ? formatPorts(rule) : "*",
    };
  }
}
