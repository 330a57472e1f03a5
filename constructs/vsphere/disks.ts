import { VirtualDisk } from "@cdktf/provider-vsphere/lib/virtual-disk";
import type { VirtualMachine } from "@cdktf/provider-vsphere/lib/virtual-machine";
import { Construct } from "constructs";
import type { Cluster, Disk, Host } from "../../model/cluster";
import { vsphereDiskSettings, vsphereSettings } from "../../model/platforms/vsphere";
import { diskUnits, parseDiskFile } from "../../model/platforms/vsphere/disks";
import { diskMark } from "../disk-mark";
import { addressOf, importAs, pin } from "../elements";
import type { AttachedDisk } from "../machine";
import { TerraformData } from "../terraform-data";
import { interpolate, literal } from "../text";
import type { Inventory } from "./inventory";
import { LocalScripts } from "./local-scripts";

export interface DisksProps {
  readonly cluster: Cluster;
  readonly inventory: Inventory;
}

export interface DataDisk {
  readonly disk: Disk;
  readonly file: VirtualDisk;
  /** A bare expression for an object with the disk's `datastore`, `datastore_id`, `path` and `unit`. */
  readonly place: string;
  readonly isUnused: string;
}

/** A bare expression for those of a machine's `disk` blocks that hold this disk. */
export function blocksOf(machine: string, { place }: DataDisk): string {
  return `[for disk in ${machine}.disk : disk if disk.path == ${place}.path && disk.datastore_id == ${place}.datastore_id]`;
}

/** Data disks: files of their own, outside any machine's folder, so that they outlive their machine. */
export class Disks extends Construct {
  private readonly growth = new LocalScripts(this, "growth", "grow-disk");

  constructor(
    scope: Construct,
    id: string,
    private readonly props: DisksProps,
  ) {
    super(scope, id);
  }

  /** Adopted disks come first. */
  create(host: Host): DataDisk[] {
    return [...diskUnits(host)].map(([disk, unit]) => this.createOne(host, disk, unit));
  }

  private createOne(host: Host, disk: Disk, unit: number): DataDisk {
    const { cluster, inventory } = this.props;
    const adopted = parseDiskFile(disk.adoptedId ?? "");
    const datastore =
      adopted?.datastore ?? vsphereDiskSettings.of(disk).datastore ?? vsphereSettings.of(host).datastore;
    const path = adopted?.path ?? `${cluster.name}-disks/${disk.id}.vmdk`;

    const mark = diskMark(host, disk, "input.mark", "unused");
    const location = { ...literal({ datastore, path }), datastore_id: inventory.datastoreId(datastore), unit };
    // The provider cannot move an attached disk, so the state remembers where each was first put.
    const memory = pin(
      new TerraformData(this, `${disk.id}_place`, {
        input: { ...location, mark: mark.value },
        triggersReplace: literal(inventory.datacenter),
        lifecycle: {
          ignoreChanges: mark.ignored.length > 0 ? ["input"] : Object.keys(location).map((key) => `input.${key}`),
        },
      }),
    );
    const place = `${addressOf(memory)}.input`;

    const file = pin(
      new VirtualDisk(this, disk.id, {
        datacenter: literal(inventory.datacenter),
        datastore: interpolate(`${place}.datastore`),
        vmdkPath: interpolate(`${place}.path`),
        size: disk.settings.sizeGiB,
        type: disk.settings.type ?? "thin",
        createDirectories: true,
        lifecycle: {
          ignoreChanges: ["size", "type", "create_directories"],
          preventDestroy: disk.guarded,
          // Otherwise Terraform deletes a removed disk before its machine lets go of it.
          createBeforeDestroy: true,
        },
      }),
    );
    if (adopted) {
      // A space after the bracket would become part of the imported path.
      importAs(file, literal(JSON.stringify({ virtual_disk_path: `/${inventory.datacenter}/[${datastore}]${path}` })));
    }
    return { disk, file, place, isUnused: mark.isOn(addressOf(memory)) };
  }

  /** Brings an attached disk to its size, and tells where the guest sees it. */
  attached(dataDisk: DataDisk, machine: VirtualMachine): AttachedDisk {
    const { disk, file, place, isUnused } = dataDisk;
    const { sizeGiB } = disk.settings;
    const machineId = interpolate(`${addressOf(machine)}.id`);
    const presentGiB = `${addressOf(file)}.size`;
    const sized = this.growth.run(`${disk.id}_size`, [machineId, sizeGiB], {
      datacenter: literal(this.props.inventory.datacenter),
      machine_uuid: machineId,
      disk_file: `[${interpolate(`${place}.datastore`)}] ${interpolate(`${place}.path`)}`,
      present_gib: interpolate(presentGiB),
      wanted_gib: String(sizeGiB),
    });
    const errorMessage = `The disk ${disk.name} has ${interpolate(presentGiB)} GiB, and cannot shrink. Set its sizeGiB to at least that.`;
    sized.lifecycle = { precondition: [{ condition: interpolate(`${presentGiB} <= ${sizeGiB}`), errorMessage }] };

    const uuid = `join("", ${blocksOf(addressOf(machine), dataDisk)}[*].uuid)`;
    // The provider plans an empty UUID for a disk that it has yet to attach. The condition keeps it unknown until then.
    const wwn = `${addressOf(sized)}.id == "" ? "" : lower(replace(${uuid}, "-", ""))`;
    const devices = [`/dev/disk/by-id/wwn-0x${interpolate(wwn)}`];
    return { disk, devices, triggers: [interpolate(`${addressOf(sized)}.id`)], resource: file, isUnused };
  }
}
