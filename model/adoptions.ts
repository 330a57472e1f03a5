// Whatever is adopted has one owner. With two, either one's rebuild or destroy would delete the other's data.
import type { Cluster, Host } from "./cluster";
import { isLayer, valueAt, type Layer } from "./layers";
import type { Report } from "./report";

type Adoption = readonly [setting: string, id: string];

function idsBelow(setting: string, value: unknown): Adoption[] {
  if (isLayer(value)) return Object.entries(value).flatMap(([key, each]) => idsBelow(`${setting}.${key}`, each));
  return typeof value === "string" && value !== "none" ? [[setting, value]] : [];
}

/** The ids under `adopt`, and under each setting of the platform's own whose name starts with that word. */
function adoptionsOf({ platform }: Cluster, { settings }: Host): Adoption[] {
  const section = platform.settings.key;
  const own = Object.entries(valueAt(settings, [section]) as Layer).filter(([key]) => key.startsWith("adopt"));
  return [...idsBelow("adopt", settings.adopt), ...own.flatMap(([key, value]) => idsBelow(`${section}.${key}`, value))];
}

/** Platforms ignore an id's case, surplus slashes, and the spaces after a datastore's name. */
function keyOf({ platform }: Cluster, [setting, id]: Adoption): string {
  const parts = id
    .toLowerCase()
    .trim()
    .split(/\/|(?<=\]) */);
  // Where ids are numbers, a machine and a disk can have the same one.
  const kind = setting === "adopt.id" ? "machine" : "part";
  return `${platform.name} ${kind} ${parts.filter((part) => part !== "" && part !== ".").join("/")}`;
}

export function checkAdoptions(cluster: Cluster, report: Report): void {
  const claimed = new Map<string, string>();
  // A set's members share their pool's settings, and adopt one set between them.
  const hosts = cluster.pools.flatMap((pool) => (cluster.platform.isSet?.(pool) ? pool.hosts.slice(0, 1) : pool.hosts));
  for (const host of hosts) {
    for (const adoption of adoptionsOf(cluster, host)) {
      const [[setting, id], key] = [adoption, keyOf(cluster, adoption)];
      const first = claimed.get(key);
      if (first)
        report.error(
          host,
          setting,
          `"${id}" is adopted twice: it is also listed under ${first}. Give each its own id.`,
        );
      else report.claim(host, setting, key, `also adopts "${id}", and either could delete it. Keep it in one file.`);
      claimed.set(key, `${setting} of ${host.name}`);
    }
    for (const name of Object.keys(host.settings.adopt.disks)) {
      if (host.disks.some((disk) => disk.name === name)) continue;
      report.error(host, `adopt.disks.${name}`, `the host has no disk "${name}". Describe it under disks.`);
    }
  }
}
