// What readiness does with a host's data disks.
import type { Construct } from "constructs";
import type { Machine } from "./machine";
import { call } from "./readiness-script";
import { expressionOf, interpolate, slot, slotFor } from "./text";

/** Attribute values. Readiness runs again when one changes. */
export function diskTriggers(scope: Construct, { disks }: Machine): Record<string, string> {
  return Object.fromEntries(
    disks.map(({ disk: { name, settings }, triggers }) => [
      `disk_${name}`,
      [settings.mount, settings.sizeGiB, ...triggers.map((value) => interpolate(expressionOf(scope, value)))].join(" "),
    ]),
  );
}

export function diskCalls(scope: Construct, { disks, isAdopted }: Machine): string[] {
  const wanted = disks.flatMap(({ disk: { name, settings } }) => (settings.mount ? [`${name}:${settings.mount}`] : []));
  // A parent is mounted before what lies below it.
  const inOrder = disks.toSorted((a, b) => (a.disk.settings.mount?.length ?? 0) - (b.disk.settings.mount?.length ?? 0));
  const mounts = inOrder.map(({ disk, devices, resource }) => {
    const { mount = "", filesystem, sizeGiB } = disk.settings;
    // A disk that is no resource of its own came with its machine.
    const unlessAdopted = isAdopted && !resource ? slot(`${isAdopted} ? "never" : "${filesystem}"`) : filesystem;
    const format = disk.adoptedId === undefined ? unlessAdopted : "never";
    return call("prepare_disk", disk.name, mount, format, sizeGiB, ...devices.map((device) => slotFor(scope, device)));
  });
  return [call("unmount_all_but", ...wanted), ...mounts];
}
