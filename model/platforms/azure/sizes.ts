// Terraform cannot ask what a VM size can do, so this reads it from the size's name, which Azure builds by rule.

export interface SizeTraits {
  readonly premiumDisks: boolean;
  /** False also where the name does not tell. */
  readonly acceleratedNetworking: boolean;
  readonly spot: boolean;
  /** Azure's overall limit where the name does not tell. */
  readonly maxDataDisks: number;
  /** Data disks appear as NVMe namespaces, not SCSI LUNs. */
  readonly nvme: boolean;
}

/** Family, processors, a constrained count, feature letters, then such parts as an accelerator and the version. */
const sizePattern = /^Standard_([A-Z]+)(\d+)(?:-\d+)?([a-z]*)((?:_[A-Za-z0-9]+)*)$/;

export function isSizeName(size: string): boolean {
  return sizePattern.test(size);
}

export function traitsOf(size: string): SizeTraits {
  const [, family = "", digits, features = "", rest = ""] = sizePattern.exec(size) ?? [];
  const processors = Number(digits);
  const version = Number(/_v(\d+)/.exec(rest)?.[1] ?? 1);
  const isMainstream =
    (["D", "DS", "E", "L", "B"].includes(family) && version >= 2) || family === "F" || family === "M";
  // Before version 3, the number in a D size is a rank, and the first rank alone lacks the feature.
  const leastForAcceleration = version >= 5 || (family.startsWith("D") && version === 2) ? 2 : 4;
  const hasTwoDisksEach = ["D", "E"].includes(family) && version >= 3 && version <= 5 && processors <= 96;
  return {
    premiumDisks: features.includes("s") || family === "DS" || family === "GS",
    acceleratedNetworking: isMainstream && processors >= leastForAcceleration,
    spot: !(family === "B" && version === 1) && !rest.endsWith("_Promo"),
    maxDataDisks: hasTwoDisksEach ? Math.min(32, 2 * processors) : 64,
    nvme: version >= 6,
  };
}
