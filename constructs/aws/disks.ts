import { EbsVolume } from "@cdktf/provider-aws/lib/ebs-volume";
import { VolumeAttachment } from "@cdktf/provider-aws/lib/volume-attachment";
import { Construct } from "constructs";
import type { Cluster, Disk, Host } from "../../model/cluster";
import { scratchTag } from "../../model/platforms/aws";
import { awsDiskSettings, awsSettings } from "../../model/platforms/aws/settings";
import { deviceName, instanceStoreDevice, isInstanceStore, performanceOf } from "../../model/platforms/aws/volumes";
import { tagMark } from "../disk-mark";
import { addressOf, importAs, pin } from "../elements";
import type { AttachedDisk } from "../machine";
import { interpolate } from "../text";
import { importIfFound } from "./adoption";
import type { Catalog } from "./catalog";
import { hostTags } from "./tags";

export interface DisksProps {
  readonly cluster: Cluster;
  readonly catalog: Catalog;
}

export interface DiskHolder {
  readonly host: Host;
  /** The instance's address. */
  readonly instance: string;
  readonly zone: string;
  /** See `findAdopted`. */
  readonly adopted: string | undefined;
}

const nitroPrefix = "/dev/disk/by-id/nvme-Amazon";

/** Data volumes are resources of their own, so they outlive their instance. */
export class Disks extends Construct {
  constructor(
    scope: Construct,
    id: string,
    private readonly props: DisksProps,
  ) {
    super(scope, id);
  }

  attach(holder: DiskHolder, disk: Disk): AttachedDisk {
    // Xen shows a disk under the name that it was attached by. Nitro numbers disks in no fixed order.
    const byHypervisor = (xen: string, nitro: string): string[] => [
      interpolate(`${this.props.catalog.typeOf(holder.host)}.hypervisor == "xen" ? ${xen} : "${nitroPrefix}_${nitro}"`),
    ];
    if (isInstanceStore(disk)) {
      // A stop erases the store, and a change of size is such a stop.
      const triggers = [holder.host.settings.size ?? ""];
      return { disk, devices: byHypervisor(`"${instanceStoreDevice}"`, "EC2_NVMe_Instance_Storage_*"), triggers };
    }
    const { volume, isUnused } = this.addVolume(holder, disk);
    const attachment = this.addAttachment(holder, disk, addressOf(volume));
    const serial = interpolate(`replace(${addressOf(volume)}.id, "-", "")`);
    const devices = byHypervisor(`replace(${attachment}.device_name, "/sd", "/xvd")`, `Elastic_Block_Store_${serial}`);
    return { disk, devices, triggers: [interpolate(`${attachment}.id`)], resource: volume, isUnused };
  }

  private addVolume({ host, zone }: DiskHolder, disk: Disk): { volume: EbsVolume; isUnused: string } {
    const mark = tagMark(host, disk, {
      ...hostTags(this.props.cluster, host, `${host.name}-${disk.name}`),
      ...(disk.settings.scratch && { [scratchTag]: "true" }),
    });
    const volume = pin(
      new EbsVolume(this, disk.id, {
        availabilityZone: zone,
        size: disk.settings.sizeGiB,
        ...performanceOf({ ...disk.settings, ...awsDiskSettings.of(disk) }),
        encrypted: true,
        kmsKeyId: awsSettings.of(host).kmsKey,
        tags: mark.tags,
        lifecycle: { ignoreChanges: ["encrypted", "kms_key_id", ...mark.ignored], preventDestroy: disk.guarded },
      }),
    );
    if (disk.adoptedId) importAs(volume, disk.adoptedId);
    return { volume, isUnused: mark.isOn(addressOf(volume)) };
  }

  private addAttachment({ instance, adopted }: DiskHolder, disk: Disk, volume: string): string {
    const { scratch } = disk.settings;
    const attachment = pin(
      new VolumeAttachment(this, `${disk.id}_attachment`, {
        instanceId: interpolate(`${instance}.id`),
        volumeId: interpolate(`${volume}.id`),
        deviceName: deviceName(disk),
        // Detaching a mounted volume can hang or lose writes, and a shutdown is the one unmount that needs no login.
        stopInstanceBeforeDetaching: !scratch,
        forceDetach: scratch,
        lifecycle: { ignoreChanges: ["device_name"] },
      }),
    );
    if (adopted && disk.adoptedId) {
      const id = `join(":", [mapping.device_name, mapping.volume_id, ${adopted}[0].id])`;
      const mappings = `flatten([for found in ${adopted} : tolist(found.ebs_block_device)])`;
      importIfFound(attachment, `[for mapping in ${mappings} : ${id} if mapping.volume_id == "${disk.adoptedId}"]`);
    }
    return addressOf(attachment);
  }
}
