import { existsSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { guestDirectory } from "../cache";
import { diskName } from "../hosts/system";
import { run, start, type Started } from "../process";
import type { AttachedDisk, RunningMachine } from "../stand-in";
import { waitFor } from "../wait";
import { sendCommand } from "./monitor";

/** One QEMU process under software emulation. Its disks are files in `directory`, named by their ids. */
export class Guest {
  private attached: readonly AttachedDisk[] = [];

  private constructor(
    private readonly directory: string,
    private readonly monitor: string,
    private readonly qemu: Started,
  ) {}

  static async start(directory: string, machine: RunningMachine): Promise<Guest> {
    const own = mkdtempSync(join(directory, "guest-"));
    const system = join(directory, diskName({ id: machine.systemDiskId ?? machine.id }));
    if (!existsSync(system)) {
      await run("qemu-img", ["create", "-f", "qcow2", "-F", "raw", "-b", join(guestDirectory, "root.img"), system]);
    }
    const metaData = { "instance-id": machine.id, "public-keys": machine.loginKeys };
    writeFileSync(join(own, "meta-data"), JSON.stringify(metaData));
    writeFileSync(join(own, "user-data"), machine.userData ?? "");
    await run("genisoimage", "-quiet -volid cidata -joliet -rock -o seed.iso meta-data user-data".split(" "), {
      cwd: own,
    });

    const monitor = join(own, "monitor");
    const forwards = machine.addresses.map((address) => `,hostfwd=tcp:${address}:22-:22`).join("");
    const qemu = start("qemu-system-x86_64", [
      ..."-accel tcg -m 768 -nodefaults -display none -serial stdio -device virtio-rng-pci".split(" "),
      ...["-kernel", join(guestDirectory, "kernel"), "-initrd", join(guestDirectory, "initrd")],
      ...["-append", "root=/dev/vda rw console=ttyS0 quiet fsck.mode=skip mitigations=off cryptomgr.notests"],
      ...["-drive", `file=${system},if=virtio`, "-drive", `file=${own}/seed.iso,if=virtio,format=raw,readonly=on`],
      ...["-nic", `user,model=virtio-net-pci,restrict=on,net=198.18.0.0/24${forwards}`],
      ...["-qmp", `unix:${monitor},server=on,wait=off`],
    ]);
    await waitFor("QEMU to start", () => {
      if (qemu.child.exitCode !== null) throw new Error(`QEMU stopped:\n${qemu.output()}`);
      return existsSync(monitor);
    });
    return new Guest(directory, monitor, qemu);
  }

  /** Plugs, grows and unplugs disks while the guest runs, as a cloud does. */
  async setDisks(disks: readonly AttachedDisk[]): Promise<void> {
    for (const gone of this.attached.filter(({ id }) => !disks.some((disk) => disk.id === id))) await this.unplug(gone);
    for (const disk of disks) {
      const known = this.attached.find(({ id }) => id === disk.id);
      if (!known) await this.plug(disk);
      if (known?.sizeGiB !== disk.sizeGiB) await this.resize(disk);
    }
    this.attached = disks;
  }

  async powerOff(): Promise<void> {
    this.qemu.child.kill("SIGKILL");
    await this.qemu.result;
  }

  private async plug(disk: AttachedDisk): Promise<void> {
    const name = diskName(disk);
    const filename = join(this.directory, name);
    if (!existsSync(filename)) await run("qemu-img", ["create", "-f", "qcow2", filename, `${disk.sizeGiB}G`]);
    const [, serial] = /by-id\/virtio-(\S+)/.exec(disk.devicePaths.join(" ")) ?? [];
    if (!serial) throw new Error(`The real guest has virtio disks only, not ${disk.devicePaths.join(" or ")}.`);
    await sendCommand(this.monitor, "blockdev-add", {
      "node-name": name,
      driver: "qcow2",
      file: { driver: "file", filename },
    });
    await sendCommand(this.monitor, "device_add", { driver: "virtio-blk-pci", id: name, drive: name, serial });
  }

  private resize(disk: AttachedDisk): Promise<void> {
    return sendCommand(this.monitor, "block_resize", { "node-name": diskName(disk), size: disk.sizeGiB * 2 ** 30 });
  }

  private async unplug(disk: AttachedDisk): Promise<void> {
    await sendCommand(this.monitor, "device_del", { id: diskName(disk) });
    // QEMU keeps the disk in use until the guest has let go of it.
    const release = (): Promise<void> => sendCommand(this.monitor, "blockdev-del", { "node-name": diskName(disk) });
    await waitFor("the guest to release its disk", () =>
      release().then(
        () => true,
        () => false,
      ),
    );
  }
}
