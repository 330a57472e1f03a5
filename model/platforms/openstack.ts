import * as v from "valibot";
import { isAsAdopted, representatives, type Cluster, type Host } from "../cluster";
import type { Platform, SettingChange } from "../platform";
import type { Report } from "../report";
import { anywhere, group, hostOnly, section, setting, topOnly, topOrPool, type Effect } from "../setting";
import { flag, isUuid, matching, text } from "../values";

export const defaultBootGiB = 20;
const maxNameLength = 255;
/** Nova's default quota, less the one that records the host's login. */
const maxMetadataItems = 127;
/** Nova names virtio disks /dev/vda to /dev/vdz, and the first is the boot volume. */
const maxDataDisks = 25;
const uuid = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";
const plainName = matching(/^[\w-](?:[\w -]{0,198}[\w-])?$/, "up to 200 letters, digits, spaces, _ and -");

export const openstackSettings = section("openstack", {
  region: setting(topOnly, "delete", v.optional(text), "The region. Without it, that of your credentials."),
  network: setting(anywhere, "replace", text, "The name or id of the existing network that hosts join."),
  securityGroups: setting(
    anywhere,
    "in-place",
    v.optional(v.array(text), []),
    "Names of existing security groups that hosts join, beside the cluster's own.",
  ),
  securityGroupName: setting(
    topOnly,
    "nothing",
    v.optional(plainName),
    "The name of the cluster's own security group, and the start of each pool's. Without it, the file's name.",
  ),
  keyPairName: setting(
    topOnly,
    "nothing",
    v.optional(plainName),
    "The name of the key pair that Muster makes. Without it, the file's name.",
  ),
  floatingIpPool: setting(
    anywhere,
    "in-place",
    v.optional(text),
    "The name of the external network that gives each host a floating IP. Without it, hosts have private addresses only.",
  ),
  antiAffinity: setting(
    topOrPool,
    "new-hosts",
    v.optional(v.picklist(["none", "soft", "strict"]), "none"),
    "Keeps a pool's hosts on different hypervisors: where possible (`soft`), or always (`strict`).",
  ),
  zonedVolumes: setting(
    anywhere,
    "new-hosts",
    v.optional(flag, false),
    "Makes volumes in their host's zone, for clouds that refuse to attach a volume across zones.",
  ),
  configDrive: setting(anywhere, "new-hosts", v.optional(flag, false), "Delivers first-boot data on a config drive."),
  adopt: group({
    bootVolume: setting(
      hostOnly,
      "nothing",
      v.optional(matching(new RegExp(`^(?:none|${uuid})$`), "a volume's id, or none")),
      "The id of the volume that the adopted server boots from, or `none` if it has none. Needed with `adopt.id`.",
    ),
    floatingIp: setting(
      hostOnly,
      "nothing",
      v.optional(matching(new RegExp(`^${uuid}$`), "the id that `openstack floating ip list` shows, not the address")),
      "The id of a floating IP to import as this host's. Without it, `floatingIpPool` gives the host a new one.",
    ),
  }),
});

/** The host's name with the cluster's, so that two clusters can share a project. */
export function qualifiedName(cluster: Cluster, host: Host): string {
  return host.name.startsWith(`${cluster.name}-`) ? host.name : `${cluster.name}-${host.name}`;
}

export function serverName(cluster: Cluster, host: Host): string {
  return host.settings.domain ? host.fqdn : qualifiedName(cluster, host);
}

/** An operator may give a flavor any text for its id, and the provider cannot look for both. A prefix settles a doubt. */
export function flavorOf(size: string): { readonly id: string } | { readonly name: string } {
  const [, kind, value = size] = /^(id|name):\s*(.+)$/.exec(size) ?? [];
  const isId = kind ? kind === "id" : isUuid(value) || /^\d+$/.test(value);
  return isId ? { id: value } : { name: value };
}

export function keepsPresentName(host: Host): boolean {
  return isAsAdopted(host) && host.settings.name === undefined;
}

function checkTags(host: Host, report: Report): void {
  const tags = Object.entries(host.settings.tags);
  if (tags.length > maxMetadataItems)
    report.error(host, "tags", `a server takes ${maxMetadataItems} tags, and this has ${tags.length}. Remove some.`);
  for (const [key, value] of tags) {
    if (/^muster:/i.test(key))
      report.error(host, `tags.${key}`, "is a key that Muster keeps for itself. Choose another.");
    if (/^[\w:. -]{1,255}$/.test(key) && value.length <= maxNameLength) continue;
    const rule = `keys of letters, digits, spaces and _ : . -, and at most ${maxNameLength} characters in a key or a value`;
    report.error(host, `tags.${key}`, `is not valid as server metadata. Write ${rule}.`);
  }
}

function checkAdoption(host: Host, report: Report): void {
  const { id, disks } = host.settings.adopt;
  const { adopt, floatingIpPool } = openstackSettings.of(host);
  const ids = [
    ["adopt.id", id],
    ...Object.entries(disks).map(([name, disk]) => [`adopt.disks.${name}`, disk]),
  ] as const;
  for (const [place, value] of ids) {
    if (value !== undefined && !isUuid(value))
      report.error(host, place, "is not an id. Write the UUID that `openstack server show` gives, not a name.");
  }
  if (id !== undefined && adopt.bootVolume === undefined) {
    const remedy = `Give the id that \`openstack server volume list\` shows for /dev/vda, or write none if there is no such volume.`;
    report.error(host, "openstack.adopt.bootVolume", `is missing, and Terraform cannot look it up. ${remedy}`);
  }
  if (id === undefined && adopt.bootVolume !== undefined) {
    report.error(host, "openstack.adopt.bootVolume", "needs adopt.id. Give the server's id, or remove this.");
  }
  if (adopt.floatingIp !== undefined && floatingIpPool === undefined) {
    report.error(
      host,
      "openstack.adopt.floatingIp",
      "needs openstack.floatingIpPool. Name the network that the address is from.",
    );
  }
}

function checkHost(cluster: Cluster, host: Host, report: Report): void {
  const { image, size } = host.settings;
  const { floatingIpPool = "" } = openstackSettings.of(host);
  if (image === undefined) report.error(host, "image", "is missing. Give an image's name or id.");
  if (size === undefined) report.error(host, "size", "is missing. Give a flavor's name or id, such as m1.large.");
  if (isUuid(floatingIpPool))
    report.error(host, "openstack.floatingIpPool", "the provider finds this network only by name. Write its name.");
  if (host.disks.length > maxDataDisks)
    report.error(
      host,
      "disks",
      `a server takes ${maxDataDisks} data disks, and this has ${host.disks.length}. Remove some.`,
    );
  const longestSuffix = Math.max(0, ...host.disks.map(({ name }) => name.length + 1));
  if (qualifiedName(cluster, host).length + longestSuffix > maxNameLength) {
    report.error(host, "", `a name passes OpenStack's limit of ${maxNameLength} characters. Shorten the file's name.`);
  }
  checkTags(host, report);
  checkAdoption(host, report);
}

function effectOf({ setting: changed, before, after }: SettingChange): Effect | undefined {
  const groupsOf = (host: Host): string[] => openstackSettings.of(host).securityGroups;
  const hasMore = (one: Host, other: Host): boolean => groupsOf(one).some((name) => !groupsOf(other).includes(name));
  if (changed === "domain" && keepsPresentName(after)) return "new-hosts";
  // The server takes the file's name and groups in place of those that it came with.
  if (changed === "adopt.id" && isAsAdopted(before) && after.settings.adopt.id === undefined) return "in-place";
  if (changed !== "openstack.securityGroups") return undefined;
  return hasMore(after, before) || (hasMore(before, after) && !isAsAdopted(after)) ? "in-place" : "nothing";
}

export const openstack: Platform = {
  name: "openstack",
  settings: openstackSettings,
  effects: { domain: "in-place", name: "in-place" },
  effectOf,
  implied: { "rootDisk.sizeGiB": () => defaultBootGiB },
  credentials: ["OS_AUTH_URL", "OS_APPLICATION_CREDENTIAL_ID", "OS_APPLICATION_CREDENTIAL_SECRET"],
  maxParallelism: 256,
  // Nova allows 65,535 characters after base64.
  maxUserDataBytes: 49_149,
  hasPublicAddress: (host) => openstackSettings.of(host).floatingIpPool !== undefined,
  ownsFirewall: (host) => openstackSettings.of(host).securityGroups.length === 0 && !isAsAdopted(host),
  check(cluster, report) {
    for (const host of representatives(cluster)) checkHost(cluster, host, report);
  },
};
