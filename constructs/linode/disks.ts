import { Construct } from "constructs";
import type { Disk, Host } from "../../model/cluster";
import { tagsOf, volumeLabel } from "../../model/platforms/linode/labels";
import { linodeSettings, rootPasswordVariable, secretFieldVariable } from "../../model/platforms/linode/settings";
import type { Instance } from "../../providers/linode/instance";
import type { InstanceConfigA } from "../../providers/linode/instance-config";
import { InstanceDiskA, type InstanceDiskAConfig } from "../../providers/linode/instance-disk";
import { Volume } from "../../providers/linode/volume";
import { diskMark } from "../disk-mark";
import { addressOf, importAs, pin } from "../elements";
import type { AttachedDisk, BuildContext } from "../machine";
import { interpolate, literal, slot } from "../text";
import { asList, asNumber, numericId } from "./attributes";

/** Linode's images expect a swap disk as /dev/sdb, and this is the size that Linode gives it. */
const swapMiB = 512;

export interface SystemDisks {
  readonly root: InstanceDiskA;
  readonly swap: InstanceDiskA;
}

export function encryptionOf(host: Host): string {
  return linodeSettings.of(host).encryption ? "enabled" : "disabled";
}

function stackScriptOf(host: Host): Partial<InstanceDiskAConfig> {
  const { id, fields, secretFields } = linodeSettings.of(host).stackScript;
  if (id === undefined) return {};
  const secrets = secretFields.map((field) => [field, slot(`var.${secretFieldVariable(field)}`)]);
  return { stackscriptId: id, stackscriptData: literal({ ...fields, ...Object.fromEntries(secrets) }) };
}

/** A Linode's own disks, which die with it, and its volumes, which outlive it. */
export class Disks extends Construct {
  /** Apart, because a volume may be named root or swap too. */
  private readonly systemDisks = new Construct(this, "system");

  constructor(
    scope: Construct,
    id: string,
    private readonly context: BuildContext,
  ) {
    super(scope, id);
  }

  install(host: Host, instance: Instance): SystemDisks {
    const { image, rootDisk, ssh } = host.settings;
    const disk = (label: string, config: Omit<InstanceDiskAConfig, "label" | "linodeId">): InstanceDiskA =>
      pin(
        new InstanceDiskA(this.systemDisks, `${host.id}_${label}`, {
          ...config,
          label,
          linodeId: numericId(instance),
          lifecycle: { ignoreChanges: "all", replaceTriggeredBy: [`${addressOf(instance)}.id`] },
        }),
      );
    const swap = disk("swap", { filesystem: "swap", size: swapMiB });
    const root = disk("root", {
      image: literal(image),
      size: rootDisk.sizeGiB ? rootDisk.sizeGiB * 1024 : asNumber(`${addressOf(instance)}.specs[0].disk - ${swapMiB}`),
      // Linode installs these for root. Were the login another user, rotation would leave root's copy working.
      authorizedKeys: ssh.user === "root" ? asList(this.context.publicKeys) : undefined,
      rootPass: linodeSettings.of(host).rootPassword ? interpolate(`var.${rootPasswordVariable}`) : undefined,
      ...stackScriptOf(host),
    });
    // The provider cannot tell the events of two disks apart while they are made together.
    root.dependsOn = [addressOf(swap)];
    return { root, swap };
  }

  attach(host: Host, disk: Disk, config: InstanceConfigA): AttachedDisk {
    // Terraform cannot ignore one of a volume's tags, so the mark is the provider's default timeout, spelt out.
    const mark = diskMark(host, disk, "timeouts.create", "15m");
    const volume = pin(
      new Volume(this, disk.id, {
        label: volumeLabel(this.context.cluster, host, disk),
        region: linodeSettings.of(host).region,
        size: disk.settings.sizeGiB,
        encryption: encryptionOf(host),
        tags: literal(tagsOf(host)),
        // Through the config, because the API adds the volume to one.
        linodeId: asNumber(`${addressOf(config)}.linode_id`),
        timeouts: mark.value === undefined ? undefined : { create: mark.value },
        lifecycle: {
          // As a whole, or a volume without the block would be given an empty one.
          ignoreChanges: [
            ...mark.ignored.map(() => "timeouts"),
            "label",
            "encryption",
            ...(disk.adoptedId === undefined ? [] : ["tags"]),
          ],
          preventDestroy: disk.guarded,
        },
      }),
    );
    if (disk.adoptedId !== undefined) importAs(volume, disk.adoptedId);
    const attribute = (name: string): string => interpolate(`${addressOf(volume)}.${name}`);
    const isUnused = mark.isOn(addressOf(volume));
    return { disk, devices: [attribute("filesystem_path")], triggers: [attribute("id")], resource: volume, isUnused };
  }
}
