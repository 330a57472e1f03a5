// What lone VMs and scale sets have in common.
import type { LinuxVirtualMachineConfig } from "@cdktf/provider-azurerm/lib/linux-virtual-machine";
import type { Host, Pool } from "../../model/cluster";
import { parseImage, parsePlan } from "../../model/platforms/azure/image";
import { osDiskType } from "../../model/platforms/azure/layout";
import { azureSettings } from "../../model/platforms/azure/settings";
import { traitsOf } from "../../model/platforms/azure/sizes";
import type { BuildContext } from "../machine";
import { interpolate, literal } from "../text";
import type { Firewall } from "./firewall";
import type { Network } from "./network";

export interface PoolProps {
  readonly context: BuildContext;
  readonly pool: Pool;
  readonly network: Network;
  readonly firewall: Firewall;
}

type MachineConfig = Pick<
  LinuxVirtualMachineConfig,
  | "adminSshKey"
  | "customData"
  | "sourceImageId"
  | "sourceImageReference"
  | "plan"
  | "priority"
  | "evictionPolicy"
  | "maxBidPrice"
  | "tags"
> & { adminUsername: string; osDisk: { caching: string; storageAccountType: string; diskSizeGb?: number } };

/** The image, login and price class of a machine or set. */
export const originFields = [
  "source_image_id",
  "source_image_reference",
  "plan",
  "priority",
  "eviction_policy",
  "max_bid_price",
  "admin_username",
  "os_disk",
];

/** What another tool may have set on something that is adopted, and the file has no word for. */
export const foreignFields = [
  "location",
  "resource_group_name",
  "additional_capabilities",
  "admin_password",
  "boot_diagnostics",
  "capacity_reservation_group_id",
  "disable_password_authentication",
  "encryption_at_host_enabled",
  "gallery_application",
  "identity",
  "provision_vm_agent",
  "proximity_placement_group_id",
  "secret",
  "secure_boot_enabled",
  "user_data",
  "vtpm_enabled",
];

export function machineConfig(context: BuildContext, host: Host): MachineConfig {
  const { image = "", rootDisk, ssh, tags } = host.settings;
  const { plan, spot, evictionPolicy, maxPrice } = azureSettings.of(host);
  const { id, reference } = parseImage(image) ?? {};
  return {
    adminUsername: ssh.user,
    // Azure wants one key. First boot installs them all.
    adminSshKey: [{ username: ssh.user, publicKey: interpolate(`${context.publicKeys}[0]`) }],
    customData: interpolate(`base64encode(${context.firstBoot(host).expression})`),
    sourceImageId: id,
    sourceImageReference: reference,
    plan: parsePlan(plan),
    osDisk: { caching: "ReadWrite", storageAccountType: osDiskType(host), diskSizeGb: rootDisk.sizeGiB },
    ...(spot && { priority: "Spot", evictionPolicy, maxBidPrice: maxPrice }),
    tags: literal(tags),
  };
}

export function hasAcceleratedNetworking(host: Host): boolean {
  return azureSettings.of(host).acceleratedNetworking ?? traitsOf(host.settings.size ?? "").acceleratedNetworking;
}
