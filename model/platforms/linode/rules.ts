// Packs the cluster's rules into the few that a Cloud Firewall takes.
import type { Cluster, Pool } from "../../cluster";
import { firewallRules, formatPorts, type Rule } from "../../firewall";
import { linodeSettings } from "./settings";

export const firewallLimits = { rules: 25, addressesInRule: 255, portPiecesInRule: 15 } as const;

type Protocol = "TCP" | "UDP" | "ICMP" | "IPENCAP";
type Range = NonNullable<Rule["ports"]>;

export interface PackedRule {
  readonly protocol: Protocol;
  /** Undefined for every port. */
  readonly ports: string | undefined;
  /** CIDR ranges, or a slice of the cluster's hosts. */
  readonly sources: readonly string[] | { readonly start: number; readonly end: number };
}

const protocols: Record<Rule["protocol"], Protocol[]> = {
  tcp: ["TCP"],
  udp: ["UDP"],
  icmp: ["ICMP"],
  all: ["TCP", "UDP", "ICMP", "IPENCAP"],
};

function joinNeighbours(ranges: readonly Range[]): Range[] {
  const joined: { from: number; to: number }[] = [];
  for (const { from, to } of ranges.toSorted((a, b) => a.from - b.from)) {
    const last = joined.at(-1);
    if (last && from <= last.to + 1) last.to = Math.max(last.to, to);
    else joined.push({ from, to });
  }
  return joined;
}

/** The port texts of as many rules as these ranges need. A single port is one piece, and a range two. */
function portLists(ranges: readonly Rule["ports"][]): (string | undefined)[] {
  if (!ranges.every((range) => range !== undefined)) return [undefined];
  const lists: string[][] = [];
  let room = 0;
  for (const ports of joinNeighbours(ranges)) {
    const pieces = ports.from === ports.to ? 1 : 2;
    if (pieces > room) {
      lists.push([]);
      room = firewallLimits.portPiecesInRule;
    }
    lists.at(-1)?.push(formatPorts({ ports }));
    room -= pieces;
  }
  return lists.map((list) => list.join(", "));
}

function slices(length: number): { start: number; end: number }[] {
  const size = firewallLimits.addressesInRule;
  return Array.from({ length: Math.ceil(length / size) }, (_, index) => ({
    start: index * size,
    end: Math.min(length, (index + 1) * size),
  }));
}

function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!lists.has(key)) lists.set(key, []);
  lists.get(key)?.push(item);
}

function packProtocol(protocol: Protocol, rules: readonly Rule[], hostCount: number): PackedRule[] {
  const rangesBySource = new Map<string, Rule["ports"][]>();
  for (const rule of rules) {
    if (protocols[rule.protocol].includes(protocol)) append(rangesBySource, rule.source, rule.ports);
  }
  const memberRanges = rangesBySource.get("cluster");
  rangesBySource.delete("cluster");

  const sourcesByPorts = new Map<string | undefined, string[]>();
  for (const [source, ranges] of rangesBySource) {
    for (const ports of portLists(ranges)) append(sourcesByPorts, ports, source);
  }
  return [
    ...[...sourcesByPorts].flatMap(([ports, sources]) =>
      slices(sources.length).map(({ start, end }) => ({ protocol, ports, sources: sources.slice(start, end) })),
    ),
    ...(memberRanges ? portLists(memberRanges) : []).flatMap((ports) =>
      slices(hostCount).map((sources) => ({ protocol, ports, sources })),
    ),
  ];
}

/** The inbound rules of each pool that has hosts. A Linode takes one firewall, so each holds the common rules too. */
export function packedRules(cluster: Cluster): Map<Pool, PackedRule[]> {
  const { vpcRange } = linodeSettings.of(cluster);
  const rules = firewallRules(cluster).map((rule) =>
    rule.source === "cluster" && vpcRange ? { ...rule, source: vpcRange } : rule,
  );
  const packPool = ({ name }: Pool): PackedRule[] => {
    const own = rules.filter(({ pool }) => pool === undefined || pool === name);
    return protocols.all.flatMap((protocol) => packProtocol(protocol, own, cluster.hosts.length));
  };
  return new Map(cluster.pools.filter(({ hosts }) => hosts.length > 0).map((pool) => [pool, packPool(pool)]));
}
