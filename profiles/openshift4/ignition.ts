// A node's own Ignition config only names it, and merges the installer's.
import type { Cluster, Host } from "../../model/cluster";
import { openshift4Settings } from "./settings";

function nodeConfig({ fqdn }: Host, merged: object): string {
  // Otherwise the name would depend on DHCP or reverse DNS, and its certificate requests might not match.
  const hostname = { path: "/etc/hostname", mode: 0o644, overwrite: true, contents: { source: `data:,${fqdn}` } };
  return JSON.stringify({
    ignition: { version: "3.2.0", config: { merge: [merged] } },
    storage: { files: [hostname] },
  });
}

/** For `master.ign` and `worker.ign`, which are small and hold no key. */
export function inlineConfig(host: Host, base64: string): string {
  return nodeConfig(host, { source: `data:;base64,${base64}` });
}

/** For `bootstrap.ign`, which is large and holds the cluster's keys. */
export function pointerConfig(cluster: Cluster, host: Host, sha512: string): string {
  const { address, httpPort } = openshift4Settings.of(cluster).helper;
  const source = `http://${address}:${httpPort}/bootstrap.ign`;
  return nodeConfig(host, { source, verification: { hash: `sha512-${sha512}` } });
}
