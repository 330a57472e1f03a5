import { isBehindBastion, representatives, type Cluster, type Host } from "./cluster";
import { firewallRules } from "./firewall";
import type { Report } from "./report";

export function dialsPrivateAddress(cluster: Cluster, host: Host): boolean {
  const { address } = host.settings.ssh;
  if (address !== undefined) return address === "private";
  return isBehindBastion(cluster, host) || cluster.platform.hasPublicAddress(host) === false;
}

/** Flags a file whose hosts readiness could never log in to. */
export function checkReach(cluster: Cluster, report: Report): void {
  const { platform, settings } = cluster;
  const waysIn = firewallRules(cluster).filter(
    ({ source, protocol, ports }) =>
      source !== "cluster" &&
      (protocol === "all" || (protocol === "tcp" && ports && ports.from <= 22 && ports.to >= 22)),
  );
  for (const host of representatives(cluster)) {
    if (host.settings.ssh.address === "public" && platform.hasPublicAddress(host) === false) {
      report.error(host, "ssh.address", "the host has no public address. Give it one, or write private.");
    }
    const isReachedFromInside = settings.ssh.bastion.pool !== undefined && settings.ssh.bastion.pool !== host.pool.name;
    const isOpen = waysIn.some(({ pool }) => pool === undefined || pool === host.pool.name);
    if (settings.readiness && platform.ownsFirewall(host) && !isOpen && !isReachedFromInside) {
      const remedy = "List the range that you or your bastion connect from, or set readiness: false.";
      report.error(cluster, "ssh.allowFrom", `nothing may reach SSH, so no host could become ready. ${remedy}`);
    }
  }
}
