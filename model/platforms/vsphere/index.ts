import { isAsAdopted, type Cluster } from "../../cluster";
import type { Implied, Platform, SettingChange } from "../../platform";
import type { Effect } from "../../setting";
import { listedAddress, staticNetwork } from "./addresses";
import { check } from "./checks";
import { diskUnits } from "./disks";
import { vsphereDiskSettings, vsphereSettings } from "./settings";

export { listedAddress, staticNetwork, type StaticNetwork } from "./addresses";
export { vsphereDiskSettings, vsphereSettings };

export function folderPath(cluster: Cluster): string {
  return vsphereSettings.of(cluster).folder ?? cluster.name;
}

const addressSettings = ["vsphere.address", "vsphere.firstAddress", "vsphere.subnet"];

function effectOf({ setting, before, after }: SettingChange): Effect | undefined {
  // Without `adopt`, the machine is given the hardware that the file describes.
  if (setting === "adopt.id" && isAsAdopted(before) && after.settings.adopt.id === undefined) return "restart";
  const isOfMachine = setting.startsWith("vsphere.") || ["tags", "name", "domain"].includes(setting);
  if (isAsAdopted(after) && isOfMachine && setting !== "vsphere.datacenter") return "new-hosts";
  if (addressSettings.includes(setting)) {
    return staticNetwork(before)?.address === staticNetwork(after)?.address ? "new-hosts" : "replace";
  }
  // A machine that is no longer placed stays where it is.
  if (setting === "vsphere.esxiHost" && vsphereSettings.of(after).esxiHost === undefined) return "new-hosts";
  return undefined;
}

const implied: Implied = {
  "vsphere.folder": folderPath,
  "vsphere.address": (_, host) => listedAddress(host),
  "rootDisk.type": () => "thin",
  "disks.*.type": () => "thin",
  "disks.*.vsphere.datastore": (_, host) => vsphereSettings.of(host).datastore,
  "disks.*.vsphere.unit": (_, host, disk) => diskUnits(host).get(disk),
};

export const vsphere: Platform = {
  name: "vsphere",
  settings: vsphereSettings,
  diskSettings: vsphereDiskSettings,
  effects: { domain: "in-place", name: "in-place" },
  effectOf,
  implied,
  credentials: ["VSPHERE_SERVER", "VSPHERE_USER", "VSPHERE_PASSWORD"],
  // vCenter queues clones beyond eight for each ESXi host, and a queued clone uses up its timeout.
  maxParallelism: 64,
  // The lowest reported limit for one guestinfo value is 64 KiB, which base64 fills with this much.
  maxUserDataBytes: 49_152,
  hasPublicAddress: () => false,
  ownsFirewall: () => false,
  check,
};
