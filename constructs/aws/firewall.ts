import { DataAwsSecurityGroup } from "@cdktf/provider-aws/lib/data-aws-security-group";
import { SecurityGroup } from "@cdktf/provider-aws/lib/security-group";
import { VpcSecurityGroupEgressRule } from "@cdktf/provider-aws/lib/vpc-security-group-egress-rule";
import { VpcSecurityGroupIngressRule } from "@cdktf/provider-aws/lib/vpc-security-group-ingress-rule";
import { Construct } from "constructs";
import type { Cluster, Host } from "../../model/cluster";
import { firewallRules, type Rule } from "../../model/firewall";
import { awsSettings } from "../../model/platforms/aws/settings";
import { addressOf, once, pin } from "../elements";
import { interpolate, literal } from "../text";
import { clusterTags } from "./tags";
import type { Vpc } from "./vpc";

export interface FirewallProps {
  readonly cluster: Cluster;
  readonly vpc: Vpc;
}

/** One security group for the cluster, which also names its members in rules, and one for each pool. */
export class Firewall extends Construct {
  /** The address of the rule that lets hosts out. The provider removes the one that EC2 gives a new group. */
  readonly outbound: string;
  private readonly clusterGroup: string;
  private readonly poolGroups: ReadonlyMap<string, string>;

  private readonly existingGroup = once((name, index) => {
    if (/^sg-[0-9a-f]+$/.test(name)) return name;
    // Names repeat from one VPC to the next.
    const lookUp = { name: literal(name), vpcId: this.props.vpc.id };
    return interpolate(`${addressOf(pin(new DataAwsSecurityGroup(this, `existing_${index + 1}`, lookUp)))}.id`);
  });

  constructor(
    scope: Construct,
    id: string,
    private readonly props: FirewallProps,
  ) {
    super(scope, id);
    const { cluster } = props;
    this.clusterGroup = this.addGroup("cluster", cluster.name);
    // No environment's name holds a dot, so two clusters in one VPC never want the same group.
    this.poolGroups = new Map(
      cluster.pools.map(({ name }) => [name, this.addGroup(`pool_${name}`, `${cluster.name}.${name}`)]),
    );
    const everything = { securityGroupId: this.clusterGroup, ipProtocol: "-1", cidrIpv4: "0.0.0.0/0" };
    this.outbound = addressOf(pin(new VpcSecurityGroupEgressRule(this, "outbound", everything)));
    for (const rule of firewallRules(cluster)) this.addRule(rule);
  }

  groupIdsOf(host: Host): string[] {
    const existing = awsSettings.of(host).securityGroups.map(this.existingGroup);
    return [this.clusterGroup, this.groupOf(host.pool.name), ...existing];
  }

  private groupOf(pool: string | undefined): string {
    return this.poolGroups.get(pool ?? "") ?? this.clusterGroup;
  }

  private addGroup(id: string, name: string): string {
    const { cluster, vpc } = this.props;
    const group = new SecurityGroup(this, id, {
      name: `muster-${name}`,
      vpcId: vpc.id,
      tags: clusterTags(cluster, name),
    });
    return interpolate(`${addressOf(pin(group))}.id`);
  }

  private addRule({ id, protocol, ports, source, pool }: Rule): void {
    // For ICMP the two ports are a type and a code, and -1 is any.
    const range = protocol === "icmp" ? { from: -1, to: -1 } : ports;
    pin(
      new VpcSecurityGroupIngressRule(this, `rule_${id}`, {
        securityGroupId: this.groupOf(pool),
        ipProtocol: protocol === "all" ? "-1" : protocol,
        fromPort: range?.from,
        toPort: range?.to,
        ...(source === "cluster" ? { referencedSecurityGroupId: this.clusterGroup } : { cidrIpv4: source }),
      }),
    );
  }
}
