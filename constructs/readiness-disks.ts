// What readiness does with a host's data disks.
import type { Construct } from "constructs";
import type { AttachedDisk, Machine } from "./machine";
import { call } from "./readiness-script";
import { expressionOf, interpolate, slot, slotFor } from "./text";

/** Attribute values. Readiness runs again when one changes. */
export function diskTriggers(scope: Construct, { disks }: Machine): Record<string, string> {
  return Object.fromEntries(
    disks.map(({ disk: { name, settings }, triggers }) => {
      // Format 1 wrote no unit, so the disks that it mounted are looked at once more: it could leave one ungrown or hidden.
      const size = settings.mount === undefined ? settings.sizeGiB : `${settings.sizeGiB}GiB`;
      const values = triggers.map((value) => interpolate(expressionOf(scope, value)));
      return [`disk_${name}`, [settings.mount, size, ...values].join(" ")];
    }),
  );
}

/**
 * What the state knows of a disk's past:
 * - `unused`: Muster made it, and has never left it raw.
 * - `member`: the same, as far as it can be told of a disk that comes with its machine.
 * - `store`: it belongs to the machine's hardware, and a stop erases it.
 * - `used`: Muster made it, and anything may have written to it.
 * - `adopted`: another tool made it.
 */
function originOf({ isAdopted }: Machine, { disk, resource, isUnused }: AttachedDisk): string {
  if (disk.adoptedId !== undefined) return "adopted";
  if (isUnused === undefined) return "store";
  if (resource) return slot(`${isUnused} ? "unused" : "used"`);
  return slot(`${isAdopted ?? false} ? "adopted" : ${isUnused} ? "member" : "used"`);
}

export function diskCalls(scope: Construct, machine: Machine): string[] {
  const wishes = machine.disks.map((attached) => {
    const { name, settings } = attached.disk;
    const { mount = "", filesystem, sizeGiB } = settings;
    const devices = attached.devices.map((device) => slotFor(scope, device));
    return call("want_disk", name, mount, filesystem, sizeGiB, originOf(machine, attached), ...devices);
  });
  return [...wishes, "prepare_disks"];
}
