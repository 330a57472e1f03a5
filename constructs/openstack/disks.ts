import { Construct } from "constructs";
import type { Disk, Host } from "../../model/cluster";
import { BlockstorageVolumeV3 } from "../../providers/openstack/blockstorage-volume-v3";
import type { ComputeInstanceV2 } from "../../providers/openstack/compute-instance-v2";
import { ComputeVolumeAttachV2 } from "../../providers/openstack/compute-volume-attach-v2";
import { DataOpenstackImagesImageIdsV2 } from "../../providers/openstack/data-openstack-images-image-ids-v2";
import { addressOf, once, pin } from "../elements";
import type { AttachedDisk, BuildContext } from "../machine";
import { interpolate, literal, quoted } from "../text";
import { isUuid } from "./ids";

const defaultBootGiB = 20;
/** Filling a volume from an image outlasts the provider's ten minutes on busy back ends. */
const timeouts = { create: "60m", delete: "2h" };
const creationOnly = ["name", "volume_type", "availability_zone", "image_id", "metadata"];

/** Boot and data volumes. Both are resources of their own, so they outlive their server. */
export class Disks extends Construct {
  private readonly imageId = once((image, index) => {
    if (isUuid(image)) return image;
    // A list, because the look-up of one image fails once it is withdrawn, and with it every plan and destroy.
    const images = pin(
      new DataOpenstackImagesImageIdsV2(this, `image_${index + 1}`, { name: literal(image), sort: "created_at:desc" }),
    );
    return interpolate(`try(${addressOf(images)}.ids[0], ${quoted(`no image is named ${image}`)})`);
  });

  constructor(
    scope: Construct,
    id: string,
    private readonly context: BuildContext,
  ) {
    super(scope, id);
  }

  bootVolume(host: Host): BlockstorageVolumeV3 {
    const { image = "", rootDisk, tags } = host.settings;
    return pin(
      new BlockstorageVolumeV3(this, `${host.id}_boot`, {
        name: literal(`${this.context.cluster.name}-${host.name}`),
        size: rootDisk.sizeGiB ?? defaultBootGiB,
        volumeType: literal(rootDisk.type),
        imageId: this.imageId(image),
        metadata: literal(tags),
        timeouts,
        lifecycle: {
          ignoreChanges: [...creationOnly, "size"],
          preventDestroy: host.guarded,
          // A rebuilt server would otherwise boot the old system again.
          replaceTriggeredBy: [this.context.generationMarker(host)],
        },
      }),
    );
  }

  attach(host: Host, disk: Disk, server: ComputeInstanceV2): AttachedDisk {
    const volume = pin(
      new BlockstorageVolumeV3(this, disk.id, {
        name: literal(`${this.context.cluster.name}-${host.name}-${disk.name}`),
        size: disk.settings.sizeGiB,
        volumeType: literal(disk.settings.type),
        enableOnlineResize: true,
        metadata: literal(host.settings.tags),
        timeouts,
        lifecycle: { ignoreChanges: creationOnly, preventDestroy: disk.guarded },
      }),
    );
    const attachment = pin(
      new ComputeVolumeAttachV2(this, `${disk.id}_attachment`, { instanceId: server.id, volumeId: volume.id }),
    );
    // The guest's serial is the volume's id: cut to 20 characters on virtio, whole on SCSI.
    const serial = interpolate(`substr(${addressOf(volume)}.id, 0, 20)`);
    const devices = [`/dev/disk/by-id/virtio-${serial}`, `/dev/disk/by-id/scsi-0QEMU_QEMU_HARDDISK_${volume.id}`];
    return { disk, devices, triggers: [attachment.id], resource: volume };
  }
}
