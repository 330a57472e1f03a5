import type { Firewall, InboundRule } from "../../stand-in";

function among(field: string, values: readonly string[] | undefined): string[] {
  return values ? [`${field} { ${values.join(", ")} }`] : [];
}

/** A cloud drops in silence. A refusal tells a test at once that the port is shut. */
const refuse = "reject with icmp type admin-prohibited";

function ruleLines({ allow, protocol, ports, sources }: InboundRule): string[] {
  if (sources.length === 0) return [];
  // A rule with ports and no protocol means the protocols that have ports.
  const protocols = protocol === undefined ? ports && ["tcp", "udp"] : [protocol];
  const matches = [
    ...among("ip saddr", sources),
    ...among("ip protocol", protocols),
    ...among("th dport", protocol === "icmp" ? undefined : ports),
  ];
  return [[...matches, allow ? "accept" : refuse].join(" ")];
}

/** Replaces the sealed namespace's rules in one step. As on the clouds, replies always pass. */
export function nftablesRules(firewalls: readonly Firewall[]): string {
  const inbound = firewalls.flatMap(({ addresses, rules }) =>
    addresses.length === 0
      ? []
      : [...rules.flatMap(ruleLines), refuse].map((rule) => `${among("ip daddr", addresses)} ${rule}`),
  );
  const hooks = ["forward", "output"].map(
    (hook) => `chain ${hook} { type filter hook ${hook} priority 0; oifname "rig*" jump inbound; }`,
  );
  const chains = ["chain inbound {", "ct state established,related accept", ...inbound, "}", ...hooks];
  return ["table ip rig", "delete table ip rig", "table ip rig {", ...chains, "}", ""].join("\n");
}
