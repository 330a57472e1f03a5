// A machine's `disk` blocks. The provider deletes or detaches any disk that they leave out, so each plan is checked.
import { isAsAdopted, type Host } from "../../model/cluster";
import { vsphereSettings } from "../../model/platforms/vsphere";
import { addressOf } from "../elements";
import { interpolate } from "../text";
import { blocksOf, type DataDisk } from "./disks";
import type { Image } from "./images";

export interface DiskBlocks {
  readonly blocks: readonly object[];
  readonly ignored: readonly string[];
  readonly postconditions: { readonly condition: string; readonly errorMessage: string }[];
}

/** Every argument of a block but `keep_on_remove`. */
const takenAsFound = [
  ...["label", "size", "unit_number", "controller_type", "thin_provisioned", "eagerly_scrub", "write_through"],
  ...["disk_mode", "disk_sharing", "io_limit", "io_reservation", "io_share_level", "io_share_count"],
];

function rootBlock({ settings }: Host, image: Image): object {
  const { type = "thin" } = settings.rootDisk;
  return {
    label: "root disk",
    size: image.rootGiB,
    thin_provisioned: type === "thin",
    eagerly_scrub: type === "eagerZeroedThick",
  };
}

function attachedBlock({ disk, file, place }: DataDisk): object {
  return {
    label: disk.name,
    attach: true,
    path: interpolate(`${addressOf(file)}.vmdk_path`),
    datastore_id: interpolate(`${place}.datastore_id`),
    unit_number: interpolate(`${place}.unit`),
  };
}

/** An imported machine owns its disks, and `attach` cannot be changed. This keeps them when it is deleted. */
function ownedBlock({ disk, place }: DataDisk): object {
  return {
    label: disk.name,
    size: disk.settings.sizeGiB,
    unit_number: interpolate(`${place}.unit`),
    keep_on_remove: true,
  };
}

export function diskBlocks(host: Host, image: Image, dataDisks: readonly DataDisk[]): DiskBlocks {
  const owned = dataDisks.filter(({ disk }) => isAsAdopted(host) && disk.adoptedId !== undefined);
  const dataBlocks = dataDisks.map((each) => (owned.includes(each) ? ownedBlock(each) : attachedBlock(each)));
  const ownedArguments = owned.flatMap((_, index) => takenAsFound.map((name) => `disk[${index + 1}].${name}`));

  const keepsOthers = {
    // The provider marks a disk that it means to delete or detach with a label in angle brackets.
    condition: interpolate(`alltrue([for disk in self.disk : disk.attach || !startswith(disk.label, "<")])`),
    errorMessage:
      `${host.name} would lose a disk that Muster did not attach. If a storage driver did, set vsphere.keepForeignDisks. ` +
      "If the machine was adopted, list each of its data disks under adopt.disks until its generation has been raised.",
  };
  const { keepForeignDisks } = vsphereSettings.of(host);
  // Where changes to the blocks are ignored, they no longer make sure of this.
  const holdsOwn = (keepForeignDisks ? dataDisks : owned).map((dataDisk) => ({
    condition: interpolate(`length(${blocksOf("self", dataDisk)}) == 1`),
    errorMessage: `${host.name} would not hold its disk ${dataDisk.disk.name}. Check adopt.disks, or raise the host's generation to attach it.`,
  }));
  return {
    blocks: [rootBlock(host, image), ...dataBlocks],
    ignored: keepForeignDisks ? ["disk"] : ["disk[0]", ...ownedArguments],
    postconditions: [keepsOthers, ...holdsOwn],
  };
}
