import * as v from "valibot";
import { representatives, type Cluster, type Host } from "../cluster";
import type { Platform } from "../platform";
import type { Report } from "../report";
import { anywhere, section, setting, topOnly, topOrPool } from "../setting";
import { flag, text } from "../values";

export const openstackSettings = section("openstack", {
  region: setting(topOnly, "replace", v.optional(text), "The region. Without it, that of your credentials."),
  network: setting(anywhere, "replace", text, "The name or id of the existing network that hosts join."),
  securityGroups: setting(
    anywhere,
    "in-place",
    v.optional(v.array(text), []),
    "Names of existing security groups that hosts join, beside the cluster's own.",
  ),
  floatingIpPool: setting(
    anywhere,
    "in-place",
    v.optional(text),
    "The external network that gives each host a floating IP. Without it, hosts have private addresses only.",
  ),
  antiAffinity: setting(
    topOrPool,
    "new-hosts",
    v.optional(v.picklist(["none", "soft", "strict"]), "none"),
    "Keeps a pool's hosts on different hypervisors: where possible (`soft`), or always (`strict`).",
  ),
  configDrive: setting(anywhere, "new-hosts", v.optional(flag, false), "Delivers first-boot data on a config drive."),
});

const maxLength = 255;

export function serverName(cluster: Cluster, host: Host): string {
  return host.settings.domain ? host.fqdn : `${cluster.name}-${host.name}`;
}

function check(cluster: Cluster, report: Report): void {
  for (const host of representatives(cluster)) {
    const { image, size, tags } = host.settings;
    if (image === undefined) report.error(host, "image", "is missing. Give an image's name or id.");
    if (size === undefined) report.error(host, "size", "is missing. Give a flavor's name, such as m1.large.");
    if (serverName(cluster, host).length > maxLength) {
      report.error(
        host,
        "",
        `the server's name passes OpenStack's limit of ${maxLength} characters. Shorten the file's name.`,
      );
    }
    for (const [key, value] of Object.entries(tags)) {
      if (!/^[\w:. -]{1,255}$/.test(key) || value.length > maxLength) {
        const rule = `keys of letters, digits, spaces and _ : . -, and at most ${maxLength} characters in a key or a value`;
        report.error(host, `tags.${key}`, `is not valid as server metadata. Write ${rule}.`);
      }
    }
  }
}

export const openstack: Platform = {
  name: "openstack",
  settings: openstackSettings,
  effects: { domain: "in-place", name: "in-place" },
  credentials: ["OS_AUTH_URL", "OS_APPLICATION_CREDENTIAL_ID", "OS_APPLICATION_CREDENTIAL_SECRET"],
  maxParallelism: 256,
  // Nova allows 65,535 characters after base64.
  maxUserDataBytes: 49_149,
  hasPublicAddress: (host) => openstackSettings.of(host).floatingIpPool !== undefined,
  ownsFirewall: (host) => openstackSettings.of(host).securityGroups.length === 0,
  check,
};
