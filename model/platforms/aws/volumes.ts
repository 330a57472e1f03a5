import type { Disk, Host } from "../../cluster";
import { didYouMean, type Report } from "../../report";
import { awsDiskSettings, awsRootDiskSettings } from "./settings";

const defaultVolumeType = "gp3";

interface VolumeLimits {
  readonly sizeGiB: readonly [number, number];
  readonly iops?: { readonly range: readonly [number, number]; readonly perGiB: number; readonly included?: number };
  readonly cannotBoot?: boolean;
}

const volumeTypes: Readonly<Record<string, VolumeLimits>> = {
  gp3: { sizeGiB: [1, 65_536], iops: { range: [3000, 80_000], perGiB: 500, included: 3000 } },
  gp2: { sizeGiB: [1, 16_384] },
  io1: { sizeGiB: [4, 16_384], iops: { range: [100, 64_000], perGiB: 50 } },
  io2: { sizeGiB: [4, 65_536], iops: { range: [100, 256_000], perGiB: 1000 } },
  st1: { sizeGiB: [125, 16_384], cannotBoot: true },
  sc1: { sizeGiB: [125, 16_384], cannotBoot: true },
  standard: { sizeGiB: [1, 1024] },
};

export function isInstanceStore(disk: Disk): boolean {
  return awsDiskSettings.of(disk).ephemeral;
}

/** Where Xen instance types show the instance store. */
export const instanceStoreDevice = "/dev/xvdb";

/**
 * One of /dev/xvdba to /dev/xvdcz. It follows from the disk's name alone, so that adding or removing a disk never
 * moves another. Names that differ only in a closing number get different devices.
 */
export function deviceName(disk: Disk): string {
  const { device, ephemeral } = awsDiskSettings.of(disk);
  if (ephemeral) return instanceStoreDevice;
  const [, stem = "", digits = ""] = /^(.*?)(\d{0,6})$/.exec(disk.name) ?? [];
  const slot =
    ([...stem].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 65_521, 0) + Number(digits)) % 52;
  return device ?? `/dev/xvd${slot < 26 ? "b" : "c"}${String.fromCharCode(97 + (slot % 26))}`;
}

interface Volume {
  readonly type?: string | undefined;
  readonly sizeGiB?: number | undefined;
  readonly iops?: number | undefined;
  readonly throughputMiBps?: number | undefined;
}

/** With gp3's defaults spelt out, so that taking a setting out of the file takes it back. */
export function performanceOf(volume: Volume): { type: string; iops?: number; throughput?: number } {
  const { type = defaultVolumeType, iops, throughputMiBps } = volume;
  return type === "gp3" ? { type, iops: iops ?? 3000, throughput: throughputMiBps ?? 125 } : { type, iops };
}

function checkVolume(host: Host, path: string, volume: Volume, report: Report): void {
  const { type = defaultVolumeType, sizeGiB, iops, throughputMiBps } = volume;
  const fail = (key: string, message: string): void => report.error(host, `${path}.${key}`, message);
  const limits = Object.hasOwn(volumeTypes, type) ? volumeTypes[type] : undefined;
  if (!limits) return fail("type", `EBS has no volume type "${type}". ${didYouMean(type, Object.keys(volumeTypes))}`);
  if (limits.cannotBoot && path === "rootDisk") return fail("type", `a host cannot boot from ${type}. Write gp3.`);
  const [least, most] = limits.sizeGiB;
  if (sizeGiB !== undefined && (sizeGiB < least || sizeGiB > most)) {
    fail("sizeGiB", `${sizeGiB} is out of range for ${type}. Write from ${least} to ${most}.`);
  }
  if (throughputMiBps !== undefined && (type !== "gp3" || throughputMiBps > (iops ?? 3000) / 4)) {
    fail("aws.throughputMiBps", "needs a gp3 volume with 4 IOPS for each MiB/s. Change the type, or raise aws.iops.");
  }
  if (!limits.iops) {
    if (iops !== undefined) fail("aws.iops", `${type} takes no IOPS. Remove this, or use gp3, io1 or io2.`);
    return;
  }
  const { range, perGiB, included } = limits.iops;
  const mostIops = Math.min(range[1], Math.max(included ?? 0, perGiB * (sizeGiB ?? Infinity)));
  if (iops === undefined ? included === undefined : iops < range[0] || iops > mostIops) {
    const fault = iops === undefined ? "is missing" : `${iops} is out of range`;
    fail("aws.iops", `${fault} for ${type}. At this size, write from ${range[0]} to ${mostIops}.`);
  }
}

export function checkVolumes(host: Host, report: Report): void {
  const { rootDisk } = host.settings;
  checkVolume(host, "rootDisk", { ...rootDisk, ...awsRootDiskSettings.of({ settings: rootDisk }) }, report);
  const holders = new Map<string, string>();
  for (const disk of host.disks) {
    const path = `disks.${disk.name}`;
    const device = deviceName(disk).replace("/sd", "/xvd");
    const holder = holders.get(device);
    holders.set(device, disk.name);
    if (holder !== undefined) {
      const remedy = "Give the newer of them another aws.device, such as /dev/xvdf; only one can be ephemeral.";
      report.error(host, path, `would be attached as ${device}, like the disk "${holder}". ${remedy}`);
    }
    if (!isInstanceStore(disk)) checkVolume(host, path, { ...disk.settings, ...awsDiskSettings.of(disk) }, report);
    else if (!disk.settings.scratch) {
      report.error(
        host,
        `${path}.aws.ephemeral`,
        "an instance store is erased when its host stops. Agree with scratch: true.",
      );
    }
  }
}
