import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { run } from "../process";
import type { AttachedDisk, RunningMachine } from "../stand-in";
import { hostKeyOf, hostKeyPath, type Login, loginsOf } from "./first-boot";
import { hostRootId } from "./user-namespace";

const folders =
  ".disks .local/bin .local/sbin dev/pts etc/alternatives home mnt opt proc root run srv usr var/lib var/log";
const usersGroup = 100;
const finishInstall = `
  ssh-keygen -q -t ed25519 -N "" -f etc/ssh/ssh_host_ed25519_key
  if [ -e .${hostKeyPath} ]; then ssh-keygen -y -f .${hostKeyPath} >.${hostKeyPath}.pub
  else ssh-keygen -q -t ecdsa -N "" -f .${hostKeyPath}; fi
  chown -R ${hostRootId}:${hostRootId} .`;

/** The files of one confined host: what its boot disk would hold. They outlive reboots, and the machine itself. */
export class System {
  private devicePaths: string[] = [];

  private constructor(readonly root: string) {}

  /** Does what an image and its first boot would. */
  static async install(root: string, machine: RunningMachine): Promise<System> {
    const system = new System(root);
    for (const folder of folders.split(" ")) fs.mkdirSync(join(root, folder), { recursive: true });
    for (const folder of ["tmp", "var/tmp"]) {
      fs.mkdirSync(join(root, folder));
      fs.chmodSync(join(root, folder), 0o1777);
    }
    for (const folder of ["bin", "sbin", "lib", "lib64"]) system.link(`usr/${folder}`, folder);
    for (const device of ["null", "zero", "tty", "random", "urandom"]) system.write(`dev/${device}`, "");
    system.link("pts/ptmx", "dev/ptmx");
    system.link("/proc/self/fd", "dev/fd");
    ["stdin", "stdout", "stderr"].forEach((stream, number) => system.link(`fd/${number}`, `dev/${stream}`));
    system.link("/run", "var/run");

    fs.cpSync(join(__dirname, "etc"), join(root, "etc"), { recursive: true });
    if (machine.overlay) fs.cpSync(machine.overlay, root, { recursive: true });
    fs.chmodSync(join(root, "etc/sudoers"), 0o440);
    system.write("etc/hostname", `${machine.name}\n`);
    system.write("etc/hosts", `127.0.0.1 localhost ${machine.name}\n`);
    if (machine.cloudInit ?? true) {
      system.write("var/lib/cloud/instance/user-data.txt", machine.userData ?? "");
      system.link("../sbin/.cloud-init", ".local/bin/cloud-init");
    }
    const hostKey = await hostKeyOf(machine);
    if (hostKey) fs.writeFileSync(join(root, hostKeyPath), `${hostKey.trim()}\n`, { mode: 0o600 });
    await run("sh", ["-ec", finishInstall], { cwd: root });
    loginsOf(machine).forEach((login, index) => system.addLogin(login, 1000 + index));
    return system;
  }

  private addLogin({ name, keys }: Login, id: number): void {
    const home = name === "root" ? "/root" : `/home/${name}`;
    const file = join(this.root, home, ".ssh/authorized_keys");
    const isNew = !fs.existsSync(file);
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.appendFileSync(file, keys.map((key) => `${key.trim()}\n`).join(""));
    if (!isNew) return;
    const [owner, group] = name === "root" ? [hostRootId, hostRootId] : [id, usersGroup];
    for (const path of [file, dirname(file), join(this.root, home)]) fs.chownSync(path, owner, group);
    if (name !== "root")
      fs.appendFileSync(join(this.root, "etc/passwd"), `${name}:*:${id}:${group}::${home}:/bin/bash\n`);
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

  private write(path: string, text: string): void {
    fs.mkdirSync(dirname(join(this.root, path)), { recursive: true });
    fs.writeFileSync(join(this.root, path), text);
    fs.chownSync(join(this.root, path), hostRootId, hostRootId);
  }

  private link(target: string, path: string): void {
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
