import type { Cluster } from "./cluster";
import type { ProfilePort } from "./profile";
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

function openings(cluster: Cluster): Opening[] {
  const { ssh, firewall } = cluster.settings;
  const poolsWith = (roles: readonly string[]): string[] =>
    cluster.pools.flatMap(({ name, hosts }) =>
      hosts.some((host) => host.roles.some((role) => roles.includes(role))) ? [name] : [],
    );
  const clients = firewall.allowFrom ?? ssh.allowFrom;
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
    ...cluster.profile.ports(cluster).map(({ roles, from, ...opening }) => ({
      ...opening,
      from: from.flatMap((source) => (source === "clients" ? clients : [source])),
      pools: roles && poolsWith(roles),
    })),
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

export function checkFirewall(cluster: Cluster, report: Report): void {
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
