import { appendFileSync, cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Cluster } from "../../../model/cluster";
import { helperAddresses } from "../../../profiles/openshift4/nodes";
import { openshift4Settings } from "../../../profiles/openshift4/settings";
import type { RigContext } from "../../stand-in";

const serviceUsers = { apache: 48, haproxy: 188 };

/** A light host laid out like RHEL, on which the real HAProxy and httpd run. */
export function startHelper(context: RigContext, cluster: Cluster): void {
  const overlay = join(context.directory, "helper");
  cpSync(join(__dirname, "..", "..", "hosts", "light", "etc"), join(overlay, "etc"), { recursive: true });
  cpSync(join(__dirname, "helper"), overlay, { recursive: true });
  for (const folder of ["etc/httpd/conf", "etc/httpd/logs", "var/lib/haproxy", "var/www"]) {
    mkdirSync(join(overlay, folder), { recursive: true });
  }
  for (const [name, id] of Object.entries(serviceUsers)) {
    appendFileSync(join(overlay, "etc/passwd"), `${name}:*:${id}:${id}::/:/usr/sbin/nologin\n`);
    appendFileSync(join(overlay, "etc/group"), `${name}:x:${id}:\n`);
  }
  // A light host may not bind low ports. This setting is the sealed network's own.
  writeFileSync("/proc/sys/net/ipv4/ip_unprivileged_port_start", "0");
  context.hosts.put({
    id: "helper",
    name: "helper",
    addresses: helperAddresses(cluster),
    loginKeys: [context.publicKey],
    disks: [],
    cloudInit: false,
    imageUsers: [openshift4Settings.of(cluster).helper.user],
    imageHostKey: context.hostKey.privateKey,
    overlay,
  });
}
