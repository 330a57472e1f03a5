import { ARecordSet } from "@cdktf/provider-dns/lib/a-record-set";
import { DnsProvider } from "@cdktf/provider-dns/lib/provider";
import { PtrRecord } from "@cdktf/provider-dns/lib/ptr-record";
import type { TerraformProvider, TerraformResource } from "cdktf";
import type { Construct } from "constructs";
import type { Cluster } from "../../model/cluster";
import { dnsNames, forwardZone, recordTtlSeconds, reverseName, reverseZone } from "../../profiles/openshift4/dns";
import { openshift4Settings } from "../../profiles/openshift4/settings";
import { pin } from "../elements";
import { interpolate, literal } from "../text";

export function dnsProviders(scope: Construct, cluster: Cluster): TerraformProvider[] {
  const { server, port, tsig, kerberos } = openshift4Settings.of(cluster).dns;
  if (server === undefined) return [];
  // With none, the provider turns to its keytab.
  const password = kerberos.user && interpolate('var.dns_password != "" ? var.dns_password : null');
  const signing =
    tsig.keyName === undefined
      ? { gssapi: [{ realm: literal(kerberos.realm), username: literal(kerberos.user), password }] }
      : { keyName: `${tsig.keyName}.`, keyAlgorithm: tsig.algorithm, keySecret: interpolate("var.dns_key_secret") };
  return [new DnsProvider(scope, "dns", { update: [{ server, port, timeout: "10s", ...signing }] })];
}

function within(zone: string, fqdn: string): { zone: string; name: string; ttl: number } {
  return { zone: `${zone}.`, name: fqdn.slice(0, -zone.length - 1), ttl: recordTtlSeconds };
}

export function addRecords(scope: Construct, cluster: Cluster): TerraformResource[] {
  return dnsNames(cluster).flatMap(({ id, fqdn, address, hasPointer }) => {
    const forward = pin(
      new ARecordSet(scope, `${id}_a`, { ...within(forwardZone(cluster), fqdn), addresses: [address] }),
    );
    if (!hasPointer) return [forward];
    const place = within(reverseZone(cluster, address) ?? "", reverseName(address));
    return [forward, pin(new PtrRecord(scope, `${id}_ptr`, { ...place, ptr: `${fqdn}.` }))];
  });
}
