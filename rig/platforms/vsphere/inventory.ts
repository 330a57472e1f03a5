import { representatives, type Cluster } from "../../../model/cluster";
import { folderPath, vsphereDiskSettings, vsphereSettings } from "../../../model/platforms/vsphere";
import { storedNetwork, storedPath } from "../../../model/platforms/vsphere/names";

/** The `inventory` of simulator/inventory.go. */
export type Inventory = Readonly<Record<string, string | readonly string[]>>;

function present(...names: (string | undefined)[]): string[] {
  return names.filter((name) => name !== undefined);
}

/** What the file takes to exist already, for each of its distinct hosts. */
export function inventoriesOf(cluster: Cluster): Inventory[] {
  return representatives(cluster).map((host) => {
    const wanted = vsphereSettings.of(host);
    const folder = folderPath(cluster);
    return {
      datacenter: wanted.datacenter,
      cluster: storedPath(wanted.cluster),
      folder: wanted.existingFolder ? folder : folder.split("/").slice(0, -1).join("/"),
      datastores: present(wanted.datastore, ...host.disks.map((disk) => vsphereDiskSettings.of(disk).datastore)),
      network: storedNetwork(wanted.network),
      esxiHost: wanted.esxiHost ?? `esxi.${wanted.cluster}`,
      resourcePool: storedPath(wanted.resourcePool ?? ""),
      image: host.settings.image ?? "",
      library: wanted.library ?? "",
    };
  });
}
