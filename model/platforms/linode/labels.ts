// Labels are unique within an account, so each carries the cluster's name.
import { createHash } from "node:crypto";
import type { Cluster, Disk, Host, Pool } from "../../cluster";
import { linodeSettings } from "./settings";

const maxShortLabel = 32;
const hashLength = 8;

export function labelPrefixOf(cluster: Cluster, host: Host): string {
  const qualifier = `${cluster.name}-`;
  const isQualified = host.name.startsWith(qualifier.replaceAll("_", "-"));
  return linodeSettings.of(host).labelPrefix ?? (isQualified ? "" : qualifier);
}

export function linodeLabel(cluster: Cluster, host: Host): string {
  return labelPrefixOf(cluster, host) + host.name;
}

/** A label that suits a volume, a firewall or a VPC. Where the name does not, a hash keeps what is left of it unique. */
function shortLabel(name: string): string {
  const clean = name.replace(/[^a-z0-9]+/gi, "-").replace(/^(?=\d)/, "n");
  if (clean === name && name.length <= maxShortLabel) return name;
  const start = clean.slice(0, maxShortLabel - hashLength - 1).replace(/-$/, "");
  return `${start}-${createHash("sha256").update(name).digest("hex").slice(0, hashLength)}`;
}

export function volumeLabel(cluster: Cluster, host: Host, disk: Disk): string {
  return shortLabel(`${cluster.name}-${host.pool.name}-${host.number}-${disk.name}`);
}

export function firewallLabel(cluster: Cluster, pool: Pool): string {
  return shortLabel(`${cluster.name}-${pool.name}`);
}

export function vpcLabel(cluster: Cluster): string {
  return shortLabel(cluster.name);
}

/** Linode's tags are plain words, so a value joins its key. */
export function tagText(key: string, value: string): string {
  return value === "" ? key : `${key}:${value}`;
}

export function tagsOf({ settings }: Host | Pool | Cluster): string[] {
  return Object.entries(settings.tags).map(([key, value]) => tagText(key, value));
}
