import type { Disk, Host } from "../../cluster";
import { maxDataDisks, vsphereDiskSettings } from "./settings";

export interface DiskFile {
  readonly datastore: string;
  readonly path: string;
}

/** Reads vSphere's own way to name a file: `[datastore] folder/disk.vmdk`. */
export function parseDiskFile(id: string): DiskFile | undefined {
  const [, datastore, path] = /^\[([^\]/]+)\] ?([^\]]+\.vmdk)$/.exec(id) ?? [];
  return datastore && path ? { datastore, path } : undefined;
}

/**
 * Each data disk's place on the SCSI controller. Adopted disks come first, as they do on their machine. The others
 * are placed by name, because a place counted along the list would clash with a live disk after any removal.
 */
export function diskUnits({ disks }: Host): Map<Disk, number> {
  const adopted = disks.filter(({ adoptedId }) => adoptedId !== undefined);
  const units = new Map(adopted.map((disk, index) => [disk, index + 1]));
  for (const disk of disks) {
    const { unit } = vsphereDiskSettings.of(disk);
    if (unit !== undefined) units.set(disk, unit);
  }
  const places = Array.from({ length: maxDataDisks }, (_, index) => index + 1).slice(adopted.length);
  for (const disk of disks.filter((each) => !units.has(each))) {
    const start =
      [...disk.name].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 65_521, 0) % places.length;
    const taken = [...units.values()];
    const free = [...places.slice(start), ...places.slice(0, start)].find((place) => !taken.includes(place));
    if (free !== undefined) units.set(disk, free);
  }
  return units;
}
