import { type Firewall, type InboundRule, ruleOfExistingGroups } from "../../stand-in";
import type { Cloud, SecurityGroupRule } from "./cloud";

function inboundRule(cloud: Cloud, rule: SecurityGroupRule): InboundRule {
  const { protocol, port_range_min: first, port_range_max: last, remote_group_id: group } = rule;
  const members = cloud.ports.all().filter((port) => group && port.security_groups.includes(group));
  return {
    allow: true,
    protocol,
    ports: first === undefined ? undefined : [`${first}-${last}`],
    sources: group ? members.map((port) => port.fixed_ips[0].ip_address) : [rule.remote_ip_prefix || "0.0.0.0/0"],
  };
}

/** Each port lets in what any of its security groups does. */
export function firewallsOf(cloud: Cloud): Firewall[] {
  const inbound = cloud.rules
    .all()
    .filter(({ direction, ethertype }) => direction === "ingress" && ethertype === "IPv4");
  const rulesOf = (groupId: string): InboundRule[] => [
    ...(cloud.securityGroups.get(groupId).preexisting ? [ruleOfExistingGroups] : []),
    ...inbound.filter((rule) => rule.security_group_id === groupId).map((rule) => inboundRule(cloud, rule)),
  ];
  return cloud.ports.all().map((port) => ({
    addresses: [port.fixed_ips[0].ip_address, ...cloud.floatingIpsOf(port).map((each) => each.floating_ip_address)],
    rules: port.security_groups.flatMap(rulesOf),
  }));
}
