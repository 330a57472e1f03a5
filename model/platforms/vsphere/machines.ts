import type { Cluster, Host } from "../../cluster";
import { vsphereSettings } from "./settings";

export function folderPath(cluster: Cluster): string {
  return vsphereSettings.of(cluster).folder ?? cluster.name;
}

/** An adopted machine that has not been rebuilt since. It keeps the hardware that it came with. */
export function isAsAdopted({ settings }: Host): boolean {
  return settings.adopt.id !== undefined && settings.generation === 0;
}
