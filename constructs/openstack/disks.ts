import { Construct } from "constructs";
import { isAsAdopted, type Disk, type Host } from "../../model/cluster";
import { openstackSettings, qualifiedName } from "../../model/platforms/openstack";
import { isUuid } from "../../model/values";
import { BlockstorageVolumeV3 } from "../../providers/openstack/blockstorage-volume-v3";
import type { ComputeInstanceV2 } from "../../providers/openstack/compute-instance-v2";
import { ComputeVolumeAttachV2 } from "../../providers/openstack/compute-volume-attach-v2";
import { DataOpenstackImagesImageIdsV2 } from "../../providers/openstack/data-openstack-images-image-ids-v2";
import { diskMark } from "../disk-mark";
import { addressOf, importAs, once, pin } from "../elements";
import type { AttachedDisk, BuildContext } from "../machine";
import { interpolate, literal, quoted } from "../text";

const defaultBootGiB = 20;
/** Filling a volume from an image outlasts the provider's ten minutes on busy back ends. */
const timeouts = { create: "60m", delete: "2h" };
/** An imported volume may come from any of these, and a difference in one would replace it. */
const sources = ["image_id", "snapshot_id", "source_vol_id", "backup_id"];
/** Clouds add metadata of their own to a volume, which would show in every plan. */
const creationOnly = [...sources, "name", "volume_type", "availability_zone", "metadata"];
const noImage = "not-found";

/** Boot and data volumes. Both are resources of their own, so they outlive their server. */
export class Disks extends Construct {
  /** The id of the newest image of a name. */
  readonly imageId = once((image, index) => {
    if (isUuid(image)) return image;
    // A list, because the look-up of one image fails once it is withdrawn, and with it every plan and destroy.
    const images = pin(
      new DataOpenstackImagesImageIdsV2(this, `image_${index + 1}`, { name: literal(image), sort: "created_at:desc" }),
    );
    return interpolate(`try(${addressOf(images)}.ids[0], ${quoted(noImage)})`);
  });

  constructor(
    scope: Construct,
    id: string,
    private readonly context: BuildContext,
  ) {
    super(scope, id);
  }

  /** Undefined for an adopted server that boots from its hypervisor's disk, until it is rebuilt. */
  bootVolume(host: Host): BlockstorageVolumeV3 | undefined {
    const { image = "", rootDisk, tags } = host.settings;
    const { adopt, zonedVolumes } = openstackSettings.of(host);
    if (adopt.bootVolume === "none" && isAsAdopted(host)) return undefined;
    const volume = pin(
      new BlockstorageVolumeV3(this, `${host.id}_boot_volume`, {
        name: literal(qualifiedName(this.context.cluster, host)),
        size: rootDisk.sizeGiB ?? defaultBootGiB,
        volumeType: literal(rootDisk.type),
        imageId: this.imageId(image),
        availabilityZone: zonedVolumes ? literal(host.zone) : undefined,
        metadata: literal(tags),
        timeouts,
        lifecycle: {
          ignoreChanges: [...creationOnly, "description", "size"],
          preventDestroy: host.guarded,
          // A rebuilt server would otherwise boot the old system again.
          replaceTriggeredBy: [this.context.generationMarker(host)],
          // A live volume keeps its own image_id, so this stops only a plan that would make one, before it deletes any.
          postcondition: [
            {
              condition: interpolate(`self.image_id != ${quoted(noImage)}`),
              errorMessage: literal(
                `No active image is named "${image}". Name another under image, or give an image's id.`,
              ),
            },
          ],
        },
      }),
    );
    if (adopt.bootVolume !== undefined && adopt.bootVolume !== "none") importAs(volume, adopt.bootVolume);
    return volume;
  }

  attach(host: Host, disk: Disk, server: ComputeInstanceV2): AttachedDisk {
    const mark = diskMark(host, disk, "description", "Formatted by Muster");
    const volume = pin(
      new BlockstorageVolumeV3(this, disk.id, {
        name: literal(`${qualifiedName(this.context.cluster, host)}-${disk.name}`),
        description: mark.value,
        size: disk.settings.sizeGiB,
        volumeType: literal(disk.settings.type),
        // The server's zone and not the file's, which may have been edited since the server was made.
        availabilityZone: openstackSettings.of(host).zonedVolumes ? server.availabilityZone : undefined,
        enableOnlineResize: true,
        metadata: literal(host.settings.tags),
        timeouts,
        lifecycle: { ignoreChanges: [...creationOnly, ...mark.ignored], preventDestroy: disk.guarded },
      }),
    );
    const attachment = pin(
      new ComputeVolumeAttachV2(this, `${disk.id}_attachment`, { instanceId: server.id, volumeId: volume.id }),
    );
    const serverId = host.settings.adopt.id;
    if (disk.adoptedId !== undefined) importAs(volume, literal(disk.adoptedId));
    if (disk.adoptedId !== undefined && serverId !== undefined)
      importAs(attachment, literal(`${serverId}/${disk.adoptedId}`));

    // The guest's serial is the volume's id: cut to 20 characters on virtio, and on SCSI too by older hypervisors.
    const serial = interpolate(`substr(${addressOf(volume)}.id, 0, 20)`);
    const devices = [`/dev/disk/by-id/virtio-${serial}`, `/dev/disk/by-id/scsi-0QEMU_QEMU_HARDDISK_${serial}*`];
    return { disk, devices, triggers: [attachment.id], resource: volume, isUnused: mark.isOn(addressOf(volume)) };
  }
}
