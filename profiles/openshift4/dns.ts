import type { Cluster, Host } from "../../model/cluster";
import { domainOf, internalAddress, nodeAddress } from "./nodes";
import { openshift4Settings } from "./settings";

export const recordTtlSeconds = 300;

/** A name with its A record and, for some, the PTR record that leads back to it. */
export interface DnsName {
  /** Fit for a logical id. */
  readonly id: string;
  readonly fqdn: string;
  readonly address: string;
  readonly hasPointer: boolean;
}

export interface DnsRecord {
  readonly name: string;
  readonly type: "A" | "PTR";
  readonly value: string;
}

export function nodeName(host: Host): DnsName {
  return { id: host.id, fqdn: host.fqdn, address: nodeAddress(host), hasPointer: true };
}

export function balancerNames(cluster: Cluster): DnsName[] {
  const { helper, dns } = openshift4Settings.of(cluster);
  const [domain, internal] = [domainOf(cluster), internalAddress(cluster)];
  // The dns provider handles only one PTR record for an address.
  const canPointToBoth = internal !== helper.address || dns.server === undefined;
  return [
    { id: "api", fqdn: `api.${domain}`, address: helper.address, hasPointer: dns.apiPointers },
    { id: "api_int", fqdn: `api-int.${domain}`, address: internal, hasPointer: dns.apiPointers && canPointToBoth },
    { id: "apps", fqdn: `*.apps.${domain}`, address: helper.address, hasPointer: false },
  ];
}

export function dnsNames(cluster: Cluster): DnsName[] {
  return [...balancerNames(cluster), ...cluster.hosts.map(nodeName)];
}

export function reverseName(address: string): string {
  return `${address.split(".").reverse().join(".")}.in-addr.arpa`;
}

export function forwardZone(subject: Cluster | Host): string {
  return openshift4Settings.of(subject).dns.zone?.toLowerCase() ?? domainOf(subject);
}

/** The narrowest listed zone that holds the address. Undefined when none does. */
export function reverseZone(subject: Cluster | Host, address: string): string | undefined {
  const { reverseZones } = openshift4Settings.of(subject).dns;
  const name = reverseName(address);
  if (reverseZones.length === 0) return name.slice(name.indexOf(".") + 1);
  return reverseZones.toSorted((a, b) => b.length - a.length).find((zone) => name.endsWith(`.${zone}`));
}

/** Every record, with absolute names. */
export function dnsRecords(cluster: Cluster): DnsRecord[] {
  const names = dnsNames(cluster);
  return [
    ...names.map(({ fqdn, address }): DnsRecord => ({ name: `${fqdn}.`, type: "A", value: address })),
    ...names
      .filter(({ hasPointer }) => hasPointer)
      .map(({ fqdn, address }): DnsRecord => ({ name: `${reverseName(address)}.`, type: "PTR", value: `${fqdn}.` })),
  ];
}

/** `dns-records.zone`. */
export function renderRecords(cluster: Cluster): string {
  return dnsRecords(cluster)
    .map(({ name, type, value }) => `${name} ${recordTtlSeconds} IN ${type} ${value}\n`)
    .join("");
}
