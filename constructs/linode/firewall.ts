import { Construct } from "constructs";
import type { Cluster, Host, Pool } from "../../model/cluster";
import { firewallLabel, tagsOf } from "../../model/platforms/linode/labels";
import { packedRules, type PackedRule } from "../../model/platforms/linode/rules";
import { Firewall as CloudFirewall, type FirewallInbound } from "../../providers/linode/firewall";
import { FirewallDevice } from "../../providers/linode/firewall-device";
import type { Instance } from "../../providers/linode/instance";
import { addressOf, local, once, pin } from "../elements";
import { interpolate, literal } from "../text";
import { asList, numericId } from "./attributes";

export interface FirewallProps {
  readonly cluster: Cluster;
  /** One for each of the cluster's hosts. */
  readonly members: readonly Instance[];
}

function inbound({ protocol, ports, sources }: PackedRule, index: number, members: () => string): FirewallInbound {
  const isMembers = "start" in sources;
  return {
    label: `${isMembers ? "cluster" : "listed"}-${protocol.toLowerCase()}-${index + 1}`,
    action: "ACCEPT",
    protocol,
    ports,
    ipv4: isMembers ? asList(`slice(${members()}, ${sources.start}, ${sources.end})`) : [...sources],
  };
}

/** A Cloud Firewall for each pool. Outside a VPC it names each member, because a region's customers share one private range. */
export class Firewall extends Construct {
  readonly byPool = new Map<Pool, CloudFirewall>();

  constructor(scope: Construct, id: string, { cluster, members }: FirewallProps) {
    super(scope, id);
    const rangeOf = (member: Instance): string => `${interpolate(`${addressOf(member)}.private_ip_address`)}/32`;
    // Declared on first use, because no rule in a VPC names a member.
    const memberRanges = once((name) => local(this, name, members.map(rangeOf)));
    for (const [pool, rules] of packedRules(cluster)) {
      const firewall = new CloudFirewall(this, `pool_${pool.name}`, {
        label: firewallLabel(cluster, pool),
        tags: literal(tagsOf(pool)),
        inboundPolicy: "DROP",
        outboundPolicy: "ACCEPT",
        inbound: rules.map((rule, index) => inbound(rule, index, () => memberRanges("member_ranges"))),
      });
      this.byPool.set(pool, pin(firewall));
    }
  }

  cover(host: Host, instance: Instance): FirewallDevice {
    const firewallId = numericId(this.byPool.get(host.pool) as CloudFirewall);
    return pin(new FirewallDevice(this, `${host.id}_firewall`, { firewallId, entityId: numericId(instance) }));
  }
}
