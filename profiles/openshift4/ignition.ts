// A node's own Ignition config only gives it its name and its SSH host key, and merges the installer's.
import type { Cluster, Host } from "../../model/cluster";
import { openshift4Settings } from "./settings";

export interface NodeIdentity {
  readonly host: Host;
  readonly hostKeyBase64: string | undefined;
}

function nodeConfig({ host: { fqdn }, hostKeyBase64 }: NodeIdentity, merged: object): string {
  // Otherwise the name would depend on DHCP or reverse DNS, and its certificate requests might not match.
  const hostname = { path: "/etc/hostname", mode: 0o644, overwrite: true, contents: { source: `data:,${fqdn}` } };
  const contents = { source: `data:;base64,${hostKeyBase64}` };
  const hostKey = { path: "/etc/ssh/ssh_host_ecdsa_key", mode: 0o600, overwrite: true, contents };
  return JSON.stringify({
    ignition: { version: "3.2.0", config: { merge: [merged] } },
    storage: { files: hostKeyBase64 ? [hostname, hostKey] : [hostname] },
  });
}

/** For `master.ign` and `worker.ign`, which are small and hold no key. */
export function inlineConfig(node: NodeIdentity, base64: string): string {
  return nodeConfig(node, { source: `data:;base64,${base64}` });
}

/** For `bootstrap.ign`, which is large and holds the cluster's keys. */
export function pointerConfig(cluster: Cluster, node: NodeIdentity, sha512: string): string {
  const { address, httpPort } = openshift4Settings.of(cluster).helper;
  const source = `http://${address}:${httpPort}/bootstrap.ign`;
  return nodeConfig(node, { source, verification: { hash: `sha512-${sha512}` } });
}
