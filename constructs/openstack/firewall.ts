import { Construct } from "constructs";
import type { Cluster, Host } from "../../model/cluster";
import { firewallRules, type Rule } from "../../model/firewall";
import { openstackSettings } from "../../model/platforms/openstack";
import { DataOpenstackNetworkingSecgroupV2 } from "../../providers/openstack/data-openstack-networking-secgroup-v2";
import { NetworkingSecgroupRuleV2 } from "../../providers/openstack/networking-secgroup-rule-v2";
import { NetworkingSecgroupV2 } from "../../providers/openstack/networking-secgroup-v2";
import { once, pin } from "../elements";
import { literal } from "../text";

/** One security group for the cluster, which also names its members in rules, and one for each pool. */
export class Firewall extends Construct {
  readonly clusterGroup: NetworkingSecgroupV2;
  readonly poolGroups: ReadonlyMap<string, NetworkingSecgroupV2>;
  private readonly existingGroup = once(
    (name, index) =>
      pin(new DataOpenstackNetworkingSecgroupV2(this, `existing_${index + 1}`, { name: literal(name) })).id,
  );

  constructor(scope: Construct, id: string, cluster: Cluster) {
    super(scope, id);
    const group = (groupId: string, name: string): NetworkingSecgroupV2 =>
      pin(new NetworkingSecgroupV2(this, groupId, { name }));
    const { securityGroupName = cluster.name } = openstackSettings.of(cluster);
    this.clusterGroup = group("cluster", securityGroupName);
    this.poolGroups = new Map(
      cluster.pools.map(({ name }) => [name, group(`pool_${name}`, `${securityGroupName}-${name}`)]),
    );
    for (const rule of firewallRules(cluster)) this.addRule(rule);
  }

  groupIdsOf(host: Host): string[] {
    const existing = openstackSettings.of(host).securityGroups.map(this.existingGroup);
    return [this.clusterGroup.id, this.groupOf(host.pool.name).id, ...existing];
  }

  private groupOf(pool: string | undefined): NetworkingSecgroupV2 {
    return this.poolGroups.get(pool ?? "") ?? this.clusterGroup;
  }

  private addRule({ id, protocol, ports, source, pool }: Rule): void {
    // Neutron stores the whole range as no range, and every plan would then replace the rule.
    const range = ports?.from === 1 && ports.to === 65535 ? undefined : ports;
    // No description: changing one would replace the rule, and close the port meanwhile.
    pin(
      new NetworkingSecgroupRuleV2(this, `rule_${id}`, {
        securityGroupId: this.groupOf(pool).id,
        direction: "ingress",
        ethertype: "IPv4",
        protocol: protocol === "all" ? undefined : protocol,
        portRangeMin: range?.from,
        portRangeMax: range?.to,
        ...(source === "cluster" ? { remoteGroupId: this.clusterGroup.id } : { remoteIpPrefix: source }),
      }),
    );
  }
}
