// The provider passes most of these faults, and the API then refuses them halfway through a deploy.
import { representatives, type Cluster, type Host, type Pool } from "../../cluster";
import { clientRanges, firewallRules } from "../../firewall";
import { boundsOf, isWithin, overlaps } from "../../ranges";
import type { Report } from "../../report";
import { linodeLabel, tagText } from "./labels";
import { firewallLimits, packedRules } from "./rules";
import { linodeSettings } from "./settings";

const volumeGiB = { least: 10, most: 16_384 };
/** A config has 8 device slots on every plan and up to 64 on large ones. The root and swap disks take two. */
const volumesOnHost = { everyPlan: 6, most: 62 };
const sharedPrivateRange = "192.168.128.0/17";
const vpcRanges = ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/17"];
const reservedInSubnet = 4;

function checkLabel(cluster: Cluster, host: Host, report: Report): void {
  const label = linodeLabel(cluster, host);
  const fail = (fault: string): void =>
    report.error(host, host.settings.name ? "name" : "", `the label "${label}" ${fault}`);
  const remedy = "Change the host's name or linode.labelPrefix.";
  // The API takes 64, and the provider only 50.
  if (label.length < 3 || label.length > 50)
    fail(`has ${label.length} characters, and Linode takes 3 to 50. ${remedy}`);
  if (!/^[a-z]/i.test(label)) fail(`must start with a letter. ${remedy}`);
  if (/--|__|\.\./.test(label)) fail(`must not hold --, __ or two dots in a row. ${remedy}`);
}

function checkTags(subject: Host | Pool, report: Report): void {
  const seen = new Set<string>();
  for (const [key, value] of Object.entries(subject.settings.tags)) {
    const tag = tagText(key, value);
    const fail = (fault: string): void =>
      report.error(subject, `tags.${key}`, `the tag ${JSON.stringify(tag)} ${fault}`);
    const { length } = [...tag];
    if (length < 3 || length > 50) fail(`has ${length} characters. Write 3 to 50, counting key, colon and value.`);
    if (seen.has(tag.toLowerCase())) fail("differs from another only in case, which Linode ignores. Keep one.");
    seen.add(tag.toLowerCase());
  }
}

function checkMachine(host: Host, report: Report): void {
  const { image, size, zones, adopt } = host.settings;
  if (image === undefined || !/^[a-z]+\/[\w.-]+$/.test(image)) {
    report.error(host, "image", "needs an image's id. Write one such as linode/ubuntu24.04 or private/12345.");
  }
  if (size === undefined || !/^g\d[\w.-]+$/.test(size)) {
    report.error(host, "size", "needs a plan's id. Write one such as g6-standard-2.");
  }
  if (zones.length > 0) report.error(host, "zones", "a Linode region has no zones. Remove this.");
  const ids = [["adopt.id", adopt.id], ...Object.entries(adopt.disks).map(([name, id]) => [`adopt.disks.${name}`, id])];
  for (const [setting = "", id] of ids) {
    if (id === undefined || /^[1-9]\d*$/.test(id)) continue;
    report.error(host, setting, `"${id}" is not an id. Write the number that linode-cli lists, not the label.`);
  }
}

function checkDisks(host: Host, report: Report): void {
  const noTypes = "Linode has one kind of disk. Remove this.";
  if (host.settings.rootDisk.type !== undefined) report.error(host, "rootDisk.type", noTypes);
  for (const { name, settings } of host.disks) {
    if (settings.type !== undefined) report.error(host, `disks.${name}.type`, noTypes);
    if (settings.sizeGiB < volumeGiB.least || settings.sizeGiB > volumeGiB.most) {
      const remedy = `Write ${volumeGiB.least} to ${volumeGiB.most}.`;
      report.error(host, `disks.${name}.sizeGiB`, `Linode has no volume of ${settings.sizeGiB} GiB. ${remedy}`);
    }
  }
  const { length } = host.disks;
  if (length > volumesOnHost.most) {
    report.error(host, "disks", `a Linode takes at most ${volumesOnHost.most} volumes. Use fewer, larger ones.`);
  } else if (length > volumesOnHost.everyPlan) {
    report.warn(
      host,
      "disks",
      `small plans take ${volumesOnHost.everyPlan} volumes. Check that yours takes ${length}.`,
    );
  }
}

function checkFirstBoot(cluster: Cluster, host: Host, report: Report): void {
  const { metadata, stackScript } = linodeSettings.of(host);
  const { id, fields, secretFields } = stackScript;
  if (id === undefined && Object.keys(fields).length + secretFields.length > 0) {
    report.error(host, "linode.stackScript.id", "is missing. Name the StackScript that takes these fields.");
  }
  for (const field of secretFields.filter((name) => Object.hasOwn(fields, name))) {
    report.error(host, `linode.stackScript.fields.${field}`, "is also in secretFields. Keep one of the two.");
  }
  if (metadata) return;
  const cause = "with linode.metadata: false, cloud-init gets no data";
  if (host.settings.ssh.user !== "root") report.error(host, "ssh.user", `${cause}, so only root exists. Write root.`);
  if (Object.keys(host.settings.cloudInit).length > 0) report.error(host, "cloudInit", `${cause}. Move this to steps.`);
  const lost = Object.keys(cluster.profile.cloudConfig?.(host, cluster) ?? {});
  if (lost.length > 0) {
    const remedy = "Do the same in steps, if you need it.";
    report.warn(host, "linode.metadata", `the profile's cloud-config (${lost.join(", ")}) will not apply. ${remedy}`);
  }
}

function admitsNeighbours(source: string): boolean {
  // One address is a named machine, and a rule for the whole world is plain to see.
  if (source === "cluster" || /\/(?:0|32)$/.test(source)) return false;
  return overlaps(source, sharedPrivateRange);
}

function checkVpc(cluster: Cluster, report: Report): void {
  const { vpcRange } = linodeSettings.of(cluster);
  if (vpcRange === undefined) return;
  const fail = (fault: string): void => report.error(cluster, "linode.vpcRange", fault);
  if (!isWithin(vpcRange, ...vpcRanges)) {
    fail(`Linode keeps VPCs inside ${vpcRanges.join(", ")}. Write a range such as 10.0.0.0/22.`);
  }
  if (boundsOf(vpcRange).size - reservedInSubnet < Math.max(1, cluster.hosts.length)) {
    fail(`is too small for ${cluster.hosts.length} hosts and ${reservedInSubnet} reserved addresses. Widen it.`);
  }
  for (const host of representatives(cluster).filter(({ settings }) => settings.adopt.id !== undefined)) {
    report.error(host, "adopt.id", "a running Linode cannot join a VPC. Remove this, or linode.vpcRange.");
  }
}

function checkFirewalls(cluster: Cluster, report: Report): void {
  for (const [pool, { length }] of packedRules(cluster)) {
    if (length <= firewallLimits.rules) continue;
    const limit = `Linode takes ${firewallLimits.rules}, each of ${firewallLimits.addressesInRule} addresses`;
    report.error(
      pool,
      "",
      `its firewall needs ${length} rules, and ${limit}. Join port ranges, or set linode.vpcRange.`,
    );
  }
  const sources = new Set(firewallRules(cluster).map(({ source }) => source));
  for (const source of [...sources].filter(admitsNeighbours)) {
    const setting = cluster.settings.ssh.allowFrom.includes(source) ? "ssh.allowFrom" : "firewall";
    const remedy = "Write cluster, or each machine's own address.";
    report.warn(cluster, setting, `${source} admits other customers, who share ${sharedPrivateRange}. ${remedy}`);
  }
  const inherited = cluster.settings.firewall.allowFrom ? undefined : clientRanges(cluster).find(admitsNeighbours);
  if (inherited && cluster.profile.ports(cluster).some(({ from }) => from.includes("clients"))) {
    const fault = `is missing, so the profile's client ports would be open to other customers, through ${inherited} in ssh.allowFrom.`;
    report.error(cluster, "firewall.allowFrom", `${fault} List the clients' own addresses, or write [].`);
  }
}

export function checkLinode(cluster: Cluster, report: Report): void {
  for (const pool of cluster.pools) checkTags(pool, report);
  for (const host of representatives(cluster)) {
    checkLabel(cluster, host, report);
    if (host.settings !== host.pool.settings) checkTags(host, report);
    checkMachine(host, report);
    checkDisks(host, report);
    checkFirstBoot(cluster, host, report);
  }
  checkVpc(cluster, report);
  checkFirewalls(cluster, report);
}
