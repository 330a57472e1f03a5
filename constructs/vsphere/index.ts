import { VsphereProvider, type VsphereProviderConfig } from "@cdktf/provider-vsphere/lib/provider";
import { vsphereSettings } from "../../model/platforms/vsphere";
import { forget } from "../elements";
import type { PlatformBuilder } from "../machine";
import { Hosts } from "./hosts";

/** The file has no word for these, but the provider restarts a machine to undo someone else's change to one. */
const keptAtDefault = [
  ...["cpu_hot_add_enabled", "cpu_hot_remove_enabled", "memory_hot_add_enabled", "cpu_performance_counters_enabled"],
  ...["vbs_enabled", "vvtd_enabled", "enable_logging", "swap_placement_policy", "tools_upgrade_policy"],
];

export const builder: PlatformBuilder = {
  restartsFor: [
    "num_cpus",
    "num_cores_per_socket",
    "memory",
    "nested_hv_enabled",
    "enable_disk_uuid",
    ...keptAtDefault,
  ],
  // The bindings demand a user and a password, which the provider reads from its environment instead.
  provider: (scope) => new VsphereProvider(scope, "vsphere", {} as VsphereProviderConfig),
  machines(scope, context) {
    const { name, hosts } = context.cluster;
    // An OVA's library has the cluster's name, so a file may come to name that library in place of the OVA.
    const isImported = hosts.some(({ settings }) => settings.image === undefined);
    if (!isImported && hosts.some((host) => vsphereSettings.of(host).library === name))
      forget(scope, "library", ["vsphere_content_library.images", "vsphere_content_library_item.ova"]);
    return new Hosts(scope, "hosts", context).machines;
  },
};
