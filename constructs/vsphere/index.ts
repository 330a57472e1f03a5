import { VsphereProvider, type VsphereProviderConfig } from "@cdktf/provider-vsphere/lib/provider";
import type { PlatformBuilder } from "../machine";
import { Hosts } from "./hosts";

export const builder: PlatformBuilder = {
  restartsFor: ["num_cpus", "num_cores_per_socket", "memory", "nested_hv_enabled", "enable_disk_uuid"],
  // The bindings demand a user and a password, which the provider reads from its environment instead.
  provider: (scope) => new VsphereProvider(scope, "vsphere", {} as VsphereProviderConfig),
  machines: (scope, context) => new Hosts(scope, "hosts", context).machines,
};
