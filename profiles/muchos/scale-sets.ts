// Muchos's `azure` cluster type, in which it knows each scale set and mounts its disks itself.
import { bastionOf, type Cluster, type LiveHost, type Pool } from "../../model/cluster";
import { toYaml } from "../../model/formats";
import type { Layer } from "../../model/layers";
import { dataDiskType, isScaleSet, namesOf, scaleSetPlace } from "../../model/platforms/azure/layout";
import { azureDiskSettings, azureSettings } from "../../model/platforms/azure/settings";
import { traitsOf } from "../../model/platforms/azure/sizes";
import { groupName } from "../inventory";
import { muchosSettings } from "./settings";

export const temporaryDiskMount = "/mnt/resource";
export const localNvmePattern = "nvme*n1";

/** The cluster's sets, if all of it but a lone proxy is made of them. Otherwise none: Muchos's type is `existing`. */
export function scaleSetsOf(cluster: Cluster): Pool[] {
  if (cluster.platform.name !== "azure") return [];
  const pools = cluster.pools.filter(({ hosts }) => hosts.length > 0);
  const isProxy = ({ hosts }: Pool): boolean => hosts.length === 1 && hosts[0] === bastionOf(cluster);
  return pools.every((pool) => isScaleSet(pool) || isProxy(pool)) ? pools.filter(isScaleSet) : [];
}

/** Muchos looks for each set under the name `<cluster>-<suffix>`. Undefined for an adopted set of another name. */
export function suffixOf(cluster: Cluster, pool: Pool): string | undefined {
  const { name } = scaleSetPlace(cluster, pool);
  return name.startsWith(`${cluster.name}-`) ? name.slice(cluster.name.length + 1) : undefined;
}

function describe(cluster: Cluster, pool: Pool): Layer {
  const { perfProfile, mountRoot, devicePath, devicePattern } = muchosSettings.of(pool);
  const { size = "" } = pool.settings;
  const { nvme } = traitsOf(size);
  const disks = pool.hosts[0]?.disks ?? [];
  const [disk] = disks;
  const roles: Record<string, number> = {};
  for (const role of pool.hosts.flatMap((host) => host.roles)) roles[role] = (roles[role] ?? 0) + 1;
  return {
    name_suffix: suffixOf(cluster, pool),
    sku: size,
    capacity: pool.hosts.length,
    vmss_priority: azureSettings.of(pool).spot ? "Spot" : "None",
    perf_profile: perfProfile,
    data_disk_count: disks.length,
    // Muchos checks this against a list without the zone-redundant types, even where there are no disks.
    data_disk_sku: disk ? dataDiskType(disk).replace("_ZRS", "_LRS") : "Standard_LRS",
    data_disk_size_gb: disk?.settings.sizeGiB ?? 0,
    data_disk_caching: disk && azureDiskSettings.of(disk).caching,
    mount_root: mountRoot,
    azure_disk_device_path: devicePath ?? (nvme ? "/dev/disk/azure/data/by-lun" : "/dev/disk/azure/scsi1"),
    // Muchos pastes the pattern into YAML as it is, where a leading * would be an alias.
    azure_disk_device_pattern: (devicePattern ?? (nvme ? "*" : "lun*")).replace(/^[*?-].*/, "'$&'"),
    roles,
  };
}

export function scaleSetFiles(
  cluster: Cluster,
  sets: readonly Pool[],
  hosts: readonly LiveHost[],
): Record<string, string> {
  const groups = sets.map((pool) => {
    const members = hosts.filter(({ host }) => host.pool === pool).map(({ name }) => `${name}\n`);
    return `[${groupName(scaleSetPlace(cluster, pool).name)}]\n${members.join("")}\n`;
  });
  return {
    "conf/azure_vmss_to_hosts.conf": `${groups.join("")}\n`,
    "conf/azure_multiple_vmss_vars.yml": toYaml({ vars_list: sets.map((pool) => describe(cluster, pool)) }),
  };
}

/** What `[azure]` in muchos.props must say. */
export function azureProperties(cluster: Cluster, loneProxy: string): Record<string, string | undefined> {
  const { subscriptionId, location } = azureSettings.of(cluster);
  return {
    azure_subscription_id: subscriptionId,
    resource_group: namesOf(cluster).group,
    location,
    use_multiple_vmss: "True",
    azure_proxy_host: loneProxy,
  };
}
