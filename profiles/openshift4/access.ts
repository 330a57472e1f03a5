// Who may reach which port of the helper. HAProxy and firewalld each enforce it.
import type { Cluster } from "../../model/cluster";
import { clientRanges } from "../../model/firewall";
import { bootstrapNode, helperAddresses, nodeAddress } from "./nodes";
import { openshift4Settings } from "./settings";

export const balancedPorts = [
  { name: "api", port: 6443, purpose: "API", forClients: true },
  { name: "machine-config", port: 22623, purpose: "machine config server", forClients: false },
  { name: "https", port: 443, purpose: "ingress", forClients: true },
  { name: "http", port: 80, purpose: "ingress", forClients: true },
] as const;
export type BalancedPort = (typeof balancedPorts)[number];

/** Addresses and CIDR ranges. */
export function allowedSources(cluster: Cluster, { forClients }: BalancedPort): string[] {
  return [...helperAddresses(cluster), ...cluster.hosts.map(nodeAddress), ...(forClients ? clientRanges(cluster) : [])];
}

function rule(priority: number, source: string | undefined, port: number, action: "accept" | "reject"): string {
  const from = source === undefined ? "" : `<source address="${source}"/>`;
  const family = source === undefined ? "" : ' family="ipv4"';
  return `  <rule${family} priority="${priority}">${from}<port port="${port}" protocol="tcp"/><${action}/></rule>`;
}

/** A policy, not a zone: it is judged before the helper's own zones, and changes nothing for other ports. */
export function renderFirewallPolicy(cluster: Cluster): string {
  const bootstrap = bootstrapNode(cluster);
  const { httpPort } = openshift4Settings.of(cluster).helper;
  const openings = [
    ...balancedPorts.map((balanced) => ({ port: balanced.port, sources: allowedSources(cluster, balanced) })),
    ...(bootstrap ? [{ port: httpPort, sources: [nodeAddress(bootstrap)] }] : []),
  ];
  return [
    '<?xml version="1.0" encoding="utf-8"?>',
    '<policy target="CONTINUE" priority="-100">',
    '  <ingress-zone name="ANY"/>',
    '  <egress-zone name="HOST"/>',
    ...openings.flatMap(({ port, sources }) => [
      ...sources.map((source) => rule(-2, source, port, "accept")),
      rule(-1, undefined, port, "reject"),
    ]),
    "</policy>",
  ].join("\n");
}
