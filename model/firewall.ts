import { isOnlyBastion } from "./bastion";
import type { Cluster, Host } from "./cluster";
import type { ProfilePort } from "./profile";
import { boundsOf, isPrivate } from "./ranges";
import type { Report } from "./report";

/** One inbound permission. Everything else inbound is refused; everything outbound is allowed. */
export interface Rule {
  /** Made from what the rule permits, so it is stable and fit for a logical id. */
  readonly id: string;
  readonly purpose: string;
  readonly protocol: ProfilePort["protocol"];
  /** Undefined for `icmp` and `all`. */
  readonly ports: { readonly from: number; readonly to: number } | undefined;
  /** `cluster` for its own members, or a CIDR range. */
  readonly source: string;
  /** Undefined when the rule holds for every pool, present or future. */
  readonly pool: string | undefined;
}

interface Opening extends Omit<ProfilePort, "roles"> {
  readonly pools?: readonly string[] | undefined;
}

function parseRange(range: string): NonNullable<Rule["ports"]> {
  const [from = 0, to = from] = range.split("-").map(Number);
  return { from, to };
}

export function formatPorts({ ports }: Pick<Rule, "ports">): string {
  if (!ports) return "all";
  return ports.from === ports.to ? String(ports.from) : `${ports.from}-${ports.to}`;
}

/** How many public addresses can be taken for one organization's own: a /16 in one range, and four of those in all. */
const mostInherited = { inRange: 2 ** 16, inAll: 2 ** 18 };

/**
 * The ranges that may reach the profile's client ports. SSH is often open to a whole cloud or to the world, for the
 * sake of a hosted runner, and that says nothing of an API. So only a private range or a site's own is inherited.
 */
export function clientRanges({ settings: { firewall, ssh } }: Cluster): readonly string[] {
  if (firewall.allowFrom) return firewall.allowFrom;
  const sites = new Set(
    ssh.allowFrom.filter((range) => !isPrivate(range) && boundsOf(range).size <= mostInherited.inRange),
  );
  const areFew = [...sites].reduce((sum, range) => sum + boundsOf(range).size, 0) <= mostInherited.inAll;
  return ssh.allowFrom.filter((range) => isPrivate(range) || (areFew && sites.has(range)));
}

function profileOpenings(cluster: Cluster): Opening[] {
  const poolsWith = (test: (host: Host) => boolean): string[] =>
    cluster.pools.flatMap(({ name, hosts }) => (hosts.some(test) ? [name] : []));
  const clients = clientRanges(cluster);
  const workloadPools = cluster.hosts.some(isOnlyBastion) ? poolsWith((host) => !isOnlyBastion(host)) : undefined;
  return cluster.profile.ports(cluster).flatMap(({ roles, from, ...opening }) => {
    const pools = roles && poolsWith((host) => host.roles.some((role) => roles.includes(role)));
    const sources = from.flatMap((source) => (source === "clients" ? clients : [source]));
    if (pools || !workloadPools) return [{ ...opening, from: sources, pools }];
    // From outside, a bastion takes SSH alone.
    return sources.map((source) => ({
      ...opening,
      from: [source],
      pools: source === "cluster" ? undefined : workloadPools,
    }));
  });
}

function openings(cluster: Cluster): Opening[] {
  const { ssh, firewall } = cluster.settings;
  return [
    {
      purpose: "SSH",
      protocol: "tcp",
      ports: ["22"],
      from: ssh.allowFrom,
      pools: ssh.bastion.pool ? [ssh.bastion.pool] : undefined,
    },
    { purpose: "SSH", protocol: "tcp", ports: ["22"], from: ["cluster"] },
    { purpose: "ping", protocol: "icmp", from: ["cluster"] },
    ...profileOpenings(cluster),
    ...firewall.rules.map((rule) => ({ ...rule, purpose: "firewall.rules" })),
  ];
}

/** The cluster's inbound rules, with no two alike, since some APIs refuse a repeated rule. */
export function firewallRules(cluster: Cluster): Rule[] {
  const rules = new Map<string, Rule>();
  for (const { purpose, protocol, ports: ranges, from, pools } of openings(cluster)) {
    for (const pool of pools ?? [undefined]) {
      for (const ports of ranges?.map(parseRange) ?? [undefined]) {
        for (const source of from) {
          const id = [pool ?? "all", protocol, formatPorts({ ports }), source.replace(/[./]/g, "-")].join("_");
          if (!rules.has(id)) rules.set(id, { id, purpose, protocol, ports, source, pool });
        }
      }
    }
  }
  return [...rules.values()];
}

function checkInheritance(cluster: Cluster, report: Report): void {
  const { firewall, ssh } = cluster.settings;
  const inherited = new Set(clientRanges(cluster));
  const withheld = firewall.allowFrom ? undefined : ssh.allowFrom.find((range) => !inherited.has(range));
  const port = cluster.profile.ports(cluster).find(({ from }) => from.includes("clients"));
  if (withheld === undefined || !port) return;
  const fault = `admits too much of the Internet to stand for the clients of the ${port.purpose}, so ${withheld} reaches SSH alone.`;
  report.warn(cluster, "ssh.allowFrom", `${fault} List the clients in firewall.allowFrom, or write [] there.`);
}

export function checkFirewall(cluster: Cluster, report: Report): void {
  checkInheritance(cluster, report);
  cluster.settings.firewall.rules.forEach(({ protocol, ports = [], pools = [] }, index) => {
    const fail = (key: string, message: string): void =>
      report.error(cluster, `firewall.rules.${index}.${key}`, message);
    const needsPorts = protocol === "tcp" || protocol === "udp";
    if (needsPorts && ports.length === 0) fail("ports", "is missing. List the ports, or write 1-65535 for all.");
    if (!needsPorts && ports.length > 0) fail("ports", `the protocol ${protocol} has no ports. Remove them.`);
    for (const range of ports) {
      const { from, to } = parseRange(range);
      if (from < 1 || from > to || to > 65535)
        fail("ports", `${range} is out of range. Write ports from 1 to 65535, lowest first.`);
    }
    for (const pool of pools.filter((name) => !cluster.pools.some((each) => each.name === name))) {
      fail("pools", `there is no pool "${pool}". Name one under pools.`);
    }
  });
}
