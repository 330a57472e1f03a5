import { isBehindBastion, representatives, type Cluster, type Host } from "./cluster";
import { firewallRules, type Rule } from "./firewall";
import type { Report } from "./report";

export function dialsPrivateAddress(cluster: Cluster, host: Host): boolean {
  const { address } = host.settings.ssh;
  if (address !== undefined) return address === "private";
  return isBehindBastion(cluster, host) || cluster.platform.hasPublicAddress(host) === false;
}

const privateAddress = /^(?:10|127|192\.168|172\.(?:1[6-9]|2\d|3[01]))(?:\.\d+){2,3}$/;

/** Warnings, not errors: the workspace chooses where its runs happen, and only `backend.ownWorkers` tells of that. */
function checkHostedWorker(cluster: Cluster, waysIn: readonly Rule[], report: Report): void {
  const { backend, readiness, ssh } = cluster.settings;
  if (backend.type !== "cloud" || backend.ownWorkers || !readiness) return;
  const warn = (setting: string, why: string, remedy: string): void => {
    const otherwise = "Or run on your own agents and set backend.ownWorkers: true, or set readiness: false";
    report.warn(
      cluster,
      setting,
      `a Terraform Cloud worker could not log in to the hosts: ${why}. ${remedy}. ${otherwise}.`,
    );
  };
  if (ssh.agent) warn("ssh.agent", "it has no SSH agent", "Remove this and set the variable ssh_private_key");
  if (privateAddress.test(ssh.bastion.host ?? "")) {
    warn("ssh.bastion.host", "it has no route to this private address", "Give the bastion's public address");
  }
  const dialled = representatives(cluster).filter((host) => !isBehindBastion(cluster, host));
  const isShut = (host: Host): boolean =>
    cluster.platform.ownsFirewall(host) &&
    !waysIn.some(({ source, pool = host.pool.name }) => source === "0.0.0.0/0" && pool === host.pool.name);
  const hidden = dialled.find((host) => dialsPrivateAddress(cluster, host));
  if (hidden) {
    const why = `it has no route to the private addresses of the pool ${hidden.pool.name}`;
    warn("backend.type", why, "Give them public addresses, or set ssh.bastion");
  } else if (dialled.some(isShut)) {
    warn("ssh.allowFrom", "it has no fixed address for this list to name", "Set ssh.bastion.host, or list 0.0.0.0/0");
  }
}

/** Flags a file whose hosts readiness could never log in to. */
export function checkReach(cluster: Cluster, report: Report): void {
  const { platform, settings } = cluster;
  const waysIn = firewallRules(cluster).filter(
    ({ source, protocol, ports }) =>
      source !== "cluster" &&
      (protocol === "all" || (protocol === "tcp" && ports && ports.from <= 22 && ports.to >= 22)),
  );
  checkHostedWorker(cluster, waysIn, report);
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
