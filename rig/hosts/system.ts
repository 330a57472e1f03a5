import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import type { AttachedDisk, RunningMachine } from "../stand-in";
import { hostRootId } from "./user-namespace";

/** The files of one host: what its boot disk would hold. They outlive reboots, and the machine itself. */
export class System {
  private devicePaths: string[] = [];

  constructor(readonly root: string) {}

  /** The places at which a boot mounts the machine's harmless devices, and the usual links beside them. */
  addDevices(): void {
    for (const folder of ["pts", "shm"]) fs.mkdirSync(join(this.root, "dev", folder), { recursive: true });
    for (const device of ["null", "zero", "full", "tty", "random", "urandom"]) this.write(`dev/${device}`, "");
    this.link("pts/ptmx", "dev/ptmx");
    this.link("/proc/self/fd", "dev/fd");
    ["stdin", "stdout", "stderr"].forEach((stream, number) => this.link(`fd/${number}`, `dev/${stream}`));
  }

  /** A device is an empty file, named as its disk's folder under /.disks. The cloud's paths for it are links. */
  showDisks(disks: readonly AttachedDisk[]): void {
    const links = disks.flatMap((disk) => disk.devicePaths.map((path) => ({ path, device: `/dev/${diskName(disk)}` })));
    const wanted = [...links.map(({ path }) => path), ...links.map(({ device }) => device)];
    for (const path of this.devicePaths) if (!wanted.includes(path)) fs.rmSync(join(this.root, path), { force: true });
    for (const disk of disks)
      if (!this.devicePaths.includes(`/dev/${diskName(disk)}`)) this.write(`dev/${diskName(disk)}`, "");
    for (const { path, device } of links) this.link(device, path);
    this.devicePaths = wanted;
  }

  write(path: string, text: string): void {
    fs.mkdirSync(dirname(join(this.root, path)), { recursive: true });
    fs.writeFileSync(join(this.root, path), text);
    fs.chownSync(join(this.root, path), hostRootId, hostRootId);
  }

  link(target: string, path: string): void {
    const draft = join(this.root, `${path}.new`);
    fs.mkdirSync(dirname(draft), { recursive: true });
    fs.symlinkSync(target, draft);
    // Renamed into place, so that a running host never sees the path missing.
    fs.renameSync(draft, join(this.root, path));
  }
}

/** The name of a disk's device under /dev, and of its folder under /.disks. Clouds' ids may hold slashes. */
export function diskName({ id }: Pick<AttachedDisk, "id">): string {
  return `rig${createHash("sha256").update(id).digest("hex").slice(0, 12)}`;
}

export function hostNameOf({ name }: RunningMachine): string {
  return name.replace(/[^a-z\d.-]/gi, "-").slice(0, 63);
}
