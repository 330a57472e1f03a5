import { chmodSync, chownSync, cpSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { HostKind } from "./host";
import { hostRootId } from "./user-namespace";

/** Each script in commands/, and the further names that it answers to. */
const aliases: Readonly<Record<string, readonly string[]>> = {
  mkfs: ["mkfs.ext4", "mkfs.xfs"],
  resize2fs: ["xfs_growfs"],
  reboot: ["shutdown"],
  ".record": [
    ..."apt-get dnf yum rpm-ostree subscription-manager docker podman hostnamectl udevadm".split(" "),
    ..."firewall-cmd modprobe restorecon semanage setenforce setsebool swapoff sysctl".split(" "),
  ],
};

/** A real host has the real ones. */
const onlyOnLightHosts = [".cloud-init", "hostname", "hostnamectl", "reboot", "shutdown", "sudo", "systemctl"];

/** Fills the folder that a host sees as /usr/local/sbin, ahead of the real programs. */
export function installCommands(directory: string, kind: HostKind): void {
  cpSync(join(__dirname, "commands"), directory, { recursive: true });
  // The machine's sudo does not belong to a host's root.
  cpSync("/usr/bin/sudo", join(directory, "sudo"));
  chownSync(join(directory, "sudo"), hostRootId, hostRootId);
  chmodSync(join(directory, "sudo"), 0o4755);
  for (const [script, names] of Object.entries(aliases)) {
    for (const name of names) symlinkSync(script, join(directory, name));
  }
  if (kind === "real") for (const name of onlyOnLightHosts) rmSync(join(directory, name));
}
