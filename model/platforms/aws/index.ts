import { representatives, type Cluster, type Disk, type Host } from "../../cluster";
import { firewallRules } from "../../firewall";
import type { Implied, Platform, SettingChange } from "../../platform";
import type { Report } from "../../report";
import type { Effect } from "../../setting";
import { awsDiskSettings, awsRootDiskSettings, awsSettings, defaultCidr } from "./settings";
import { checkVolumes, deviceName, isInstanceStore, performanceOf } from "./volumes";

export function isImageId(image: string): boolean {
  return /^ami-[0-9a-f]+$/.test(image);
}

/** Whether the host is in a VPC that Muster makes. The checks see to it that a cluster's hosts agree. */
export function isInOwnVpc(subject: { readonly settings: object }): boolean {
  const { vpc, subnets } = awsSettings.of(subject);
  return vpc === undefined && subnets.length === 0;
}

export function makesVpc(cluster: Cluster): boolean {
  return isInOwnVpc(cluster) && cluster.pools.every(isInOwnVpc) && cluster.hosts.every(isInOwnVpc);
}

function hasPublicAddress(host: Host): boolean | undefined {
  const { publicIp, elasticIp, vpc } = awsSettings.of(host);
  return elasticIp || (publicIp ?? (isInOwnVpc(host) || vpc === "default" ? true : undefined));
}

/** The only ways in which the guard lets a volume leave a live host. */
export function mayLoseVolume({ settings, disks }: Host): boolean {
  return !settings.protect || Object.values(settings.disks).includes("removed") || disks.some(isInstanceStore);
}

/** The names of an instance's data volumes. */
export const disksTag = "muster:disks";
/** On a volume that holds nothing to keep, so that a backup policy can pass it by. */
export const scratchTag = "muster:scratch";

const isOwnTag = (key: string): boolean => key === "Name" || /^(?:aws|muster):/i.test(key);
/** EC2's 50, less the three that Muster puts on an instance or a volume. */
const maxTags = 47;
const maxGroups = 5;
const maxRulesInGroup = 60;

function checkMachine(host: Host, report: Report): void {
  const { image, size, adopt } = host.settings;
  const { imageOwner, spot, spotMaxPrice } = awsSettings.of(host);
  if (image === undefined)
    report.error(host, "image", "is missing. Give an AMI's id, or its name with aws.imageOwner.");
  else if (!isImageId(image) && imageOwner === undefined) {
    report.error(
      host,
      "image",
      "is a name, and anyone can publish an AMI of any name. Add aws.imageOwner, or give an id.",
    );
  }
  if (!/^[a-z][a-z0-9-]*\.[a-z0-9-]+$/.test(size ?? "")) {
    const fault = size === undefined ? "is missing" : `"${size}" is not an instance type`;
    report.error(host, "size", `${fault}. Give one such as m7i.large.`);
  }
  if (spotMaxPrice !== undefined && !spot)
    report.error(host, "aws.spotMaxPrice", "is for Spot hosts. Add aws.spot: true.");
  if (adopt.id !== undefined && !/^i-[0-9a-f]+$/.test(adopt.id)) {
    report.error(host, "adopt.id", "is not an instance's id. Write one such as i-0a1b2c3d4e5f67890.");
  }
  for (const [name, id] of Object.entries(adopt.disks)) {
    if (/^vol-[0-9a-f]+$/.test(id)) continue;
    report.error(host, `adopt.disks.${name}`, "is not a volume's id. Write one such as vol-0a1b2c3d4e5f67890.");
  }
}

function checkTags(host: Host, report: Report): void {
  const tags = Object.entries(host.settings.tags);
  if (tags.length > maxTags)
    report.error(host, "tags", `has ${tags.length} tags, and EC2 leaves room for ${maxTags}. Remove some.`);
  for (const [key, value] of tags) {
    const fail = (message: string): void => report.error(host, `tags.${key}`, message);
    if (isOwnTag(key)) fail("is a key that AWS or Muster keeps for itself. Choose another.");
    if (key.length > 128 || value.length > 256)
      fail("is too long. EC2 takes 128 characters in a key and 256 in a value.");
  }
}

function checkPlacement(cluster: Cluster, host: Host, isVpcMade: boolean, report: Report): void {
  const { region, subnets, publicIp, elasticIp, natGateway, securityGroups } = awsSettings.of(host);
  const { zones, adopt } = host.settings;
  for (const zone of zones.filter((name) => !new RegExp(`^${region}[a-h]$`).test(name))) {
    report.error(
      host,
      "zones",
      `"${zone}" is not a zone of ${region}. Write one such as ${region}a, or set aws.region.`,
    );
  }
  if (zones.length > 0 && subnets.length > 0) {
    report.error(host, "zones", "cannot apply, as each of aws.subnets has its zone. Remove one of the two.");
  }
  if (elasticIp && publicIp === false)
    report.error(host, "aws.elasticIp", "contradicts aws.publicIp: false. Remove one.");
  if (securityGroups.length > maxGroups - 2) {
    const room = `${maxGroups - 2} beside Muster's two`;
    report.warn(
      host,
      "aws.securityGroups",
      `passes EC2's default quota, which leaves ${room}. Raise the quota, or merge groups.`,
    );
  }
  if (!isInOwnVpc(host)) return;
  const nameTheVpc = "Set aws.vpc or aws.subnets at the top.";
  if (!isVpcMade)
    report.error(host, "aws.subnets", `is missing, and other hosts are in an existing VPC. ${nameTheVpc}`);
  else if (adopt.id !== undefined)
    report.error(host, "adopt.id", `an instance cannot move to a new VPC. ${nameTheVpc}`);
  else if (securityGroups.length > 0) {
    report.error(host, "aws.securityGroups", `existing groups belong to an existing VPC. ${nameTheVpc}`);
  } else if (publicIp === false && !natGateway) {
    report.warn(
      cluster,
      "aws.natGateway",
      "hosts with no public address cannot reach the internet. Set this to true if they must.",
    );
  }
}

function checkNetwork(cluster: Cluster, isVpcMade: boolean, report: Report): void {
  const { cidr, natGateway } = awsSettings.of(cluster);
  for (const [key, isGiven] of Object.entries({ cidr: cidr !== undefined, natGateway })) {
    if (isGiven && !isVpcMade) report.error(cluster, `aws.${key}`, "is only for a VPC that Muster makes. Remove it.");
  }
  if (cidr !== undefined && !/\/(?:1[6-9]|2[0-4])$/.test(cidr)) {
    report.error(cluster, "aws.cidr", "must hold 16 subnets and fit in a VPC. Write a prefix length from /16 to /24.");
  }
  const rules = firewallRules(cluster);
  for (const pool of [undefined, ...cluster.pools.map(({ name }) => name)]) {
    const count = rules.filter((rule) => rule.pool === pool).length;
    if (count <= maxRulesInGroup) continue;
    const remedy = "Merge ranges, or raise the quota.";
    report.warn(
      cluster,
      "firewall",
      `makes ${count} rules in one group, and EC2's default quota is ${maxRulesInGroup}. ${remedy}`,
    );
  }
}

function check(cluster: Cluster, report: Report): void {
  const isVpcMade = makesVpc(cluster);
  if (cluster.name.length > 128)
    report.error(cluster, "", "the file's name is too long for EC2's names and tags. Keep it to 128 characters.");
  checkNetwork(cluster, isVpcMade, report);
  for (const host of representatives(cluster)) {
    checkMachine(host, report);
    checkTags(host, report);
    checkPlacement(cluster, host, isVpcMade, report);
    checkVolumes(host, report);
  }
}

/** Graviton families have a g after their generation, as in m7g and c6gn. */
function isArm({ settings }: Host): boolean {
  return /^(?:a1|[a-z]+\d+g)/.test(settings.size ?? "");
}

function effectOf({ setting, before, after }: SettingChange): Effect | undefined {
  if (setting === "size" && (awsSettings.of(after).spot || isArm(before) !== isArm(after))) return "replace";
  if (setting === "aws.subnets" && isInOwnVpc(before) !== isInOwnVpc(after)) return "replace";
  // The provider cannot take a profile off an instance.
  if (setting === "aws.instanceProfile" && awsSettings.of(after).instanceProfile === undefined) return "new-hosts";
  return undefined;
}

type Performance = ReturnType<typeof performanceOf>;
const rootVolume = ({ settings: { rootDisk } }: Host): Performance =>
  performanceOf({ ...rootDisk, ...awsRootDiskSettings.of({ settings: rootDisk }) });
const dataVolume = (disk: Disk): Performance => performanceOf({ ...disk.settings, ...awsDiskSettings.of(disk) });

const implied: Implied = {
  "aws.cidr": (cluster) => (makesVpc(cluster) ? defaultCidr : undefined),
  "aws.publicIp": (_, host) => hasPublicAddress(host),
  "rootDisk.type": (_, host) => rootVolume(host).type,
  "rootDisk.aws.iops": (_, host) => rootVolume(host).iops,
  "rootDisk.aws.throughputMiBps": (_, host) => rootVolume(host).throughput,
  "disks.*.type": (_, __, disk) => dataVolume(disk).type,
  "disks.*.aws.iops": (_, __, disk) => dataVolume(disk).iops,
  "disks.*.aws.throughputMiBps": (_, __, disk) => dataVolume(disk).throughput,
  "disks.*.aws.device": (_, __, disk) => deviceName(disk),
};

function warnings(before: Cluster, after: Cluster): string[] {
  if (!makesVpc(before) || makesVpc(after)) return [];
  return [
    "Muster lets go of the VPC that it made, with its subnets and gateways, and will never delete them. If the file now names that same VPC, no host is replaced.",
  ];
}

export const aws: Platform = {
  name: "aws",
  settings: awsSettings,
  diskSettings: awsDiskSettings,
  rootDiskSettings: awsRootDiskSettings,
  effects: { name: "in-place", "disks.*.type": "in-place", "disks.*.scratch": "in-place" },
  effectOf,
  implied,
  warnings,
  // An instance store is always scratch.
  stopsToDetach: (disk) => !disk.settings.scratch,
  settingsOnDisks: ["tags", "name"],
  credentials: ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"],
  // EC2 throttles bursts, and the provider backs off and retries.
  maxParallelism: 128,
  maxUserDataBytes: 16_384,
  hasPublicAddress,
  ownsFirewall: (host) => awsSettings.of(host).securityGroups.length === 0,
  check,
};
