import type { VirtualMachineConfig } from "@cdktf/provider-vsphere/lib/virtual-machine";
import type { Host } from "../../model/cluster";
import { listedAddress, vsphereSettings } from "../../model/platforms/vsphere";
import type { Inventory } from "./inventory";

/** A machine's one network card, and the wait for its address where only the guest can tell it. */
export function networking(host: Host, inventory: Inventory): Partial<VirtualMachineConfig> {
  const { network, macAddress } = vsphereSettings.of(host);
  const fixedMac = macAddress === undefined ? {} : { useStaticMac: true, macAddress: macAddress.toLowerCase() };
  return {
    networkInterface: [{ networkId: inventory.networkId(network), ...fixedMac }],
    // The default wait is for a default route, which an isolated network never has.
    waitForGuestNetTimeout: 0,
    waitForGuestIpTimeout: listedAddress(host) === undefined ? Math.ceil(host.settings.ssh.timeoutSeconds / 60) : 0,
    // An IPv6 address can come first, and would end the wait.
    ignoredGuestIps: ["::/0"],
  };
}
