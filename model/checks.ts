// Checks that span settings and hold on every platform.
import { checkAdoptions } from "./adoptions";
import { checkBackend } from "./backend";
import { cloudConfig } from "./cloud-config";
import { checkCloudConfig } from "./cloud-config-checks";
import { bastionOf, representatives, type Cluster, type Host, type Pool } from "./cluster";
import { checkFirewall } from "./firewall";
import { checkMounts } from "./mounts";
import { checkReach } from "./reach";
import { didYouMean, type Report } from "./report";

/** As long as a 4096-bit RSA key, for when only the deploy knows the real one. */
const largestUsualKey = "x".repeat(740);
/** Room for what only the deploy adds to user data, such as the host key. */
const reservedBytes = 1700;

function checkNames(cluster: Cluster, report: Report): void {
  const seen = new Map<string, Host>();
  for (const host of cluster.hosts) {
    const fail = (fault: string): void =>
      report.error(host, host.settings.name ? "name" : "", `the host name "${host.name}" ${fault}`);
    const twin = seen.get(host.name.toLowerCase());
    seen.set(host.name.toLowerCase(), host);
    if (twin) fail(`is also that of host ${twin.number} in pool ${twin.pool.name}. Rename one of them.`);
    if (host.name.length > 63)
      fail(`has ${host.name.length} characters, and the limit is 63. Shorten the name of the pool or file.`);
    else if (!/^[a-z0-9](?:[\w-]*[a-z0-9])?$/i.test(host.name))
      fail("is not a DNS label. Use letters, digits and inner hyphens.");
    if (host.fqdn.length > 253) report.error(host, "domain", `makes an FQDN of more than 253 characters. Shorten it.`);
  }
}

function checkPool(cluster: Cluster, pool: Pool, report: Report): void {
  const { roles, count, retired } = pool.settings;
  if (["all", "ungrouped"].includes(pool.name))
    report.error(pool, "", "Ansible keeps this name for itself. Rename the pool.");
  for (const [role, wanted] of Array.isArray(roles) ? [] : Object.entries(roles)) {
    if (wanted === "all" || wanted <= count) continue;
    report.error(
      pool,
      `roles.${role}`,
      `needs ${wanted} hosts, but the pool has ${count}. Raise count or lower the role.`,
    );
  }
  // Numbers above the count name no member: they only tell the guard how many may go.
  if (retired.some((number) => number <= count) && cluster.platform.isSet?.(pool)) {
    const remedy = "Lower count, and list only the numbers above it.";
    report.error(pool, "retired", `a set chooses which members to delete. ${remedy}`);
  }
}

function checkRoles({ profile }: Cluster, host: Host, report: Report): void {
  const { roles } = host.settings;
  const known = profile.roles && Object.keys(profile.roles);
  for (const [index, role] of (Array.isArray(roles) ? roles : Object.keys(roles)).entries()) {
    if (!known || known.includes(role)) continue;
    const place = `roles.${Array.isArray(roles) ? index : role}`;
    report.error(host, place, `the ${profile.name} profile has no role "${role}". ${didYouMean(role, known)}`);
  }
}

function checkFirstBoot(cluster: Cluster, host: Host, report: Report): void {
  const { name, maxUserDataBytes } = cluster.platform;
  const { cloudInit, ssh, steps } = host.settings;
  // Thousands of hosts with settings of their own mostly share their pool's first-boot data.
  const isOwn =
    host === host.pool.hosts.at(-1) || JSON.stringify(cloudInit) !== JSON.stringify(host.pool.settings.cloudInit);
  const text = isOwn ? cloudConfig(cluster, host, ssh.publicKeys ?? [largestUsualKey]) : "";
  const bytes = Buffer.byteLength(text) + reservedBytes;
  if (bytes > maxUserDataBytes) {
    report.error(
      host,
      "cloudInit",
      `makes ${bytes} bytes of user data, and ${name} takes ${maxUserDataBytes}. Move some of it to steps.`,
    );
  }
  steps.forEach((step, index) => {
    const isEmpty = typeof step === "string" ? step.trim() === "" : !step.run?.trim() && !step.reboot;
    if (isEmpty) report.error(host, `steps.${index}`, "does nothing. Give it run or reboot.");
  });
}

function checkBastion(cluster: Cluster, report: Report): void {
  const { host, hostKey, pool } = cluster.settings.ssh.bastion;
  // Before 1.16, Terraform verifies a host behind a bastion only together with the bastion.
  if (host !== undefined && hostKey === undefined && pool === undefined && cluster.settings.readiness) {
    const remedy = "Write the line of its /etc/ssh/ssh_host_ecdsa_key.pub.";
    report.error(
      cluster,
      "ssh.bastion.hostKey",
      `is missing, and no host behind the bastion can be verified without it. ${remedy}`,
    );
  }
  if (pool === undefined) return;
  if (host !== undefined) report.error(cluster, "ssh.bastion.pool", "cannot stand beside ssh.bastion.host. Keep one.");
  if (!bastionOf(cluster))
    report.error(cluster, "ssh.bastion.pool", `no pool "${pool}" has a host. Name one that does.`);
}

export function checkCluster(cluster: Cluster, report: Report): void {
  checkNames(cluster, report);
  for (const pool of cluster.pools) checkPool(cluster, pool, report);
  for (const host of representatives(cluster)) {
    checkRoles(cluster, host, report);
    checkMounts(host, report);
    checkCloudConfig(cluster, host, report);
    checkFirstBoot(cluster, host, report);
  }
  checkAdoptions(cluster, report);
  checkBastion(cluster, report);
  checkFirewall(cluster, report);
  checkBackend(cluster, report);
  checkReach(cluster, report);
  cluster.platform.check(cluster, report);
  cluster.profile.check?.(cluster, report);
}
