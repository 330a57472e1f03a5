import type { LinuxVirtualMachine } from "@cdktf/provider-azurerm/lib/linux-virtual-machine";
import { ManagedDisk } from "@cdktf/provider-azurerm/lib/managed-disk";
import { VirtualMachineDataDiskAttachment } from "@cdktf/provider-azurerm/lib/virtual-machine-data-disk-attachment";
import type { TerraformResource } from "cdktf";
import type { Construct } from "constructs";
import type { Cluster, Disk, Host } from "../../model/cluster";
import { dataDiskType, lunOf, machinePlace, placeOf } from "../../model/platforms/azure/layout";
import { azureDiskSettings } from "../../model/platforms/azure/settings";
import { traitsOf } from "../../model/platforms/azure/sizes";
import { diskMark, tagMark } from "../disk-mark";
import { addressOf, importAs, pin } from "../elements";
import type { AttachedDisk } from "../machine";
import { TerraformData } from "../terraform-data";
import { interpolate, literal } from "../text";
import { condition } from "./records";

const creationOnly = ["name", "zone", "storage_account_type"];
const foreignFields = [
  "location",
  "resource_group_name",
  "create_option",
  "source_resource_id",
  "image_reference_id",
  "gallery_image_reference_id",
  "hyper_v_generation",
  "disk_encryption_set_id",
  "disk_access_id",
  "network_access_policy",
  "public_network_access_enabled",
];

/** The links that Azure's udev rules make for a LUN, the likelier for the host's size first. */
export function devicesAt({ settings }: Host, lun: string | number): string[] {
  const links = [`/dev/disk/azure/scsi1/lun${lun}`, `/dev/disk/azure/data/by-lun/${lun}`];
  return traitsOf(settings.size ?? "").nvme ? links.toReversed() : links;
}

/** Refuses a plan in which an edit has shifted a live disk's LUN, which would take one disk for another. */
export function holdLun(resource: TerraformResource, attribute: string, host: Host, disk: Disk): void {
  const [held, wanted] = [interpolate(`self.${attribute}`), lunOf(host, disk)];
  const message =
    `Disk ${disk.name} of pool ${host.pool.name} is at LUN ${held}, and the file now puts it at ${wanted}. ` +
    `Set disks.${disk.name}.azure.lun to ${held}, and give any new disk a free one.`;
  resource.addOverride("lifecycle.postcondition", [condition(`self.${attribute} == ${wanted}`, message)]);
}

/** A set's disks are no resources, so a record bears their mark. Returns `isUnused` for each member's. */
export function markSetDisk(scope: Construct, set: TerraformResource, model: Host, disk: Disk): string {
  const mark = diskMark(model, disk, "input", "unused");
  const record = new TerraformData(scope, `pool_${model.pool.name}_${disk.name}_mark`, {
    input: mark.value,
    triggersReplace: interpolate(`${addressOf(set)}.unique_id`),
    lifecycle: { ignoreChanges: mark.ignored },
  });
  return mark.isOn(addressOf(pin(record)));
}

/** A data disk of a lone VM. It is a resource of its own, so it outlives the VM. */
export function attachDisk(
  scope: Construct,
  cluster: Cluster,
  host: Host,
  disk: Disk,
  machine: LinuxVirtualMachine,
): AttachedDisk {
  const { adoptedId } = disk;
  const mark = tagMark(host, disk, literal(host.settings.tags));
  const managedDisk = pin(
    new ManagedDisk(scope, disk.id, {
      name: `${machinePlace(cluster, host).name}-${disk.name}`,
      resourceGroupName: machine.resourceGroupName,
      location: machine.location,
      zone: interpolate(`${addressOf(machine)}.zone == "" ? null : ${addressOf(machine)}.zone`),
      createOption: "Empty",
      storageAccountType: dataDiskType(disk),
      diskSizeGb: disk.settings.sizeGiB,
      tags: mark.tags,
      lifecycle: {
        ignoreChanges: [...creationOnly, ...mark.ignored, ...(adoptedId ? foreignFields : [])],
        preventDestroy: disk.guarded,
      },
    }),
  );
  const attachment = pin(
    new VirtualMachineDataDiskAttachment(scope, `${disk.id}_attachment`, {
      virtualMachineId: machine.id,
      managedDiskId: managedDisk.id,
      lun: lunOf(host, disk),
      caching: azureDiskSettings.of(disk).caching,
      // A change to any of these detaches the disk from under its file system.
      lifecycle: { ignoreChanges: ["lun", "caching", "create_option", "write_accelerator_enabled"] },
    }),
  );
  if (adoptedId === undefined) {
    holdLun(attachment, "lun", host, disk);
  } else {
    importAs(managedDisk, adoptedId);
    const { id: machineId } = host.settings.adopt;
    if (machineId !== undefined) importAs(attachment, `${machineId}/dataDisks/${placeOf(adoptedId).name}`);
  }
  const devices = devicesAt(host, interpolate(`${addressOf(attachment)}.lun`));
  return {
    disk,
    devices,
    triggers: [attachment.id],
    resource: managedDisk,
    isUnused: mark.isOn(addressOf(managedDisk)),
  };
}
