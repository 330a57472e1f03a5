import { isIPv4 } from "node:net";
import { bastionOf, isBehindBastion, representatives, type Cluster, type Host } from "./cluster";
import { firewallRules } from "./firewall";
import { isForDocumentation, isPrivate, isWithin } from "./ranges";
import type { Report } from "./report";

export function dialsPrivateAddress(cluster: Cluster, host: Host): boolean {
  const { address } = host.settings.ssh;
  if (address !== undefined) return address === "private";
  return isBehindBastion(cluster, host) || cluster.platform.hasPublicAddress(host) === false;
}

/** The ranges outside the cluster that may reach SSH on a host. Undefined where Muster's rules are not the only ones. */
type SshSources = (host: Host) => string[] | undefined;

function sshSources(cluster: Cluster): SshSources {
  const waysIn = firewallRules(cluster).filter(
    ({ source, protocol, ports }) =>
      source !== "cluster" &&
      (protocol === "all" || (protocol === "tcp" && ports && ports.from <= 22 && ports.to >= 22)),
  );
  return (host) =>
    cluster.platform.ownsFirewall(host)
      ? waysIn.filter(({ pool = host.pool.name }) => pool === host.pool.name).map(({ source }) => source)
      : undefined;
}

/** The hosts that readiness reaches from outside the cluster, one for each set of settings. */
function entrances(cluster: Cluster): Host[] {
  if (!cluster.settings.readiness) return [];
  const bastion = bastionOf(cluster);
  return bastion ? [bastion] : representatives(cluster);
}

/** Whether readiness would wait in vain, because a host's SSH is open only to ranges that were copied from an example. */
export function onlyDocumentationRanges(cluster: Cluster): boolean {
  const sourcesOf = sshSources(cluster);
  return entrances(cluster).some((host) => {
    const sources = sourcesOf(host) ?? [];
    return sources.length > 0 && sources.every(isForDocumentation);
  });
}

/** The address of an existing jump host as a range, if it is a private one. */
function privateJumpRange({ settings }: Cluster): string | undefined {
  const { host = "" } = settings.ssh.bastion;
  return isIPv4(host) && isPrivate(`${host}/32`) ? `${host}/32` : undefined;
}

function runsOnHostedWorker({ settings: { backend, readiness } }: Cluster): boolean {
  return backend.type === "cloud" && !backend.ownWorkers && readiness;
}

/** Warnings, not errors: the workspace chooses where its runs happen, and only `backend.ownWorkers` tells of that. */
function checkHostedWorker(cluster: Cluster, sourcesOf: SshSources, report: Report): void {
  const { ssh } = cluster.settings;
  const warn = (setting: string, why: string, remedy: string): void => {
    const otherwise = "Or run on your own agents and set backend.ownWorkers: true, or set readiness: false";
    report.warn(
      cluster,
      setting,
      `a Terraform Cloud worker could not log in to the hosts: ${why}. ${remedy}. ${otherwise}.`,
    );
  };
  if (ssh.agent) warn("ssh.agent", "it has no SSH agent", "Remove this and set the variable ssh_private_key");
  if (privateJumpRange(cluster)) {
    warn("ssh.bastion.host", "it has no route to this private address", "Give the bastion's public address");
  }
  const dialled = representatives(cluster).filter((host) => !isBehindBastion(cluster, host));
  const isShut = (host: Host): boolean => sourcesOf(host)?.includes("0.0.0.0/0") === false;
  const hidden = dialled.find((host) => dialsPrivateAddress(cluster, host));
  if (hidden) {
    const why = `it has no route to the private addresses of the pool ${hidden.pool.name}`;
    warn("backend.type", why, "Give them public addresses, or set ssh.bastion");
  } else if (dialled.some(isShut)) {
    warn("ssh.allowFrom", "it has no fixed address for this list to name", "Set ssh.bastion.host, or list 0.0.0.0/0");
  }
}

function checkBastionReach(cluster: Cluster, host: Host, sources: readonly string[], report: Report): void {
  const jumpRange = privateJumpRange(cluster);
  if (jumpRange && !isWithin(jumpRange, ...sources)) {
    // Only a warning: the jump host may reach the cluster from another address of its own.
    report.warn(
      cluster,
      "ssh.allowFrom",
      `does not admit ssh.bastion.host. Add ${jumpRange}, or the address that it connects from.`,
    );
  } else if (host === bastionOf(cluster) && host.settings.ssh.address === undefined) {
    if (cluster.platform.hasPublicAddress(host) !== false || sources.some(isPrivate)) return;
    const fault = `nothing can reach the bastion: the pool ${host.pool.name} has no public address, and ssh.allowFrom has no private range.`;
    const remedy =
      "Give the pool a public address. If you do have a route to it, set ssh.address: private on the pool.";
    report.error(cluster, "ssh.bastion.pool", `${fault} ${remedy}`);
  }
}

/** Flags a file whose hosts readiness could never log in to. */
export function checkReach(cluster: Cluster, report: Report): void {
  const sourcesOf = sshSources(cluster);
  if (runsOnHostedWorker(cluster)) checkHostedWorker(cluster, sourcesOf, report);
  for (const host of representatives(cluster)) {
    if (host.settings.ssh.address === "public" && cluster.platform.hasPublicAddress(host) === false) {
      report.error(host, "ssh.address", "the host has no public address. Give it one, or write private.");
    }
  }
  for (const host of entrances(cluster)) {
    const sources = sourcesOf(host);
    if (sources?.length === 0) {
      const remedy = "List the range that you or your bastion connect from, or set readiness: false.";
      report.error(cluster, "ssh.allowFrom", `nothing may reach SSH, so no host could become ready. ${remedy}`);
    } else if (sources && !runsOnHostedWorker(cluster)) checkBastionReach(cluster, host, sources, report);
  }
  const { allowFrom } = cluster.settings.ssh;
  if (allowFrom.length > 0 && allowFrom.every(isForDocumentation)) {
    const fault = "holds only ranges that are set aside for documentation, from which nobody connects.";
    report.remind(cluster, "ssh.allowFrom", `${fault} Write the range that you deploy from.`);
  }
}
