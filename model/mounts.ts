// Where data disks may be mounted.
import type { Host } from "./cluster";
import type { Layer } from "./layers";
import type { Report } from "./report";

/** A host needs these before it mounts a data disk, or when the disk is missing. No disk may lie over one. */
const neededFolders = ["/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share"];
/** The same, and no disk may lie inside one either. */
const neededTrees = [
  ...["/bin", "/sbin", "/lib", "/lib64", "/boot", "/dev", "/proc", "/sys", "/run", "/var/run", "/var/lock"],
  ...["ssh", "cloud", "pam.d", "security", "selinux", "sudoers.d", "systemd", "udev"].map((name) => `/etc/${name}`),
  ...["/usr/lib/modules", "/usr/lib/systemd", "/usr/lib/udev", "/var/lib/muster", "/var/lib/cloud"],
];

function covers(folder: string, path: string): boolean {
  return `${path}/`.startsWith(`${folder}/`);
}

export function checkMounts(host: Host, report: Report): void {
  const taken = new Set<string>();
  for (const { name, settings } of host.disks) {
    const { mount } = settings;
    if (mount === undefined) continue;
    const fail = (message: string): void => report.error(host, `disks.${name}.mount`, message);
    if (taken.has(mount)) fail("another disk is mounted there. Choose another path.");
    taken.add(mount);
    const needed =
      [...neededFolders, ...neededTrees].find((folder) => covers(mount, folder)) ??
      neededTrees.find((tree) => covers(tree, mount));
    if (needed === undefined) continue;
    fail(
      `a data disk cannot be mounted at ${mount}, since the host needs ${needed} without it. ` +
        "Mount it where the data lies, such as /var/lib/docker or /srv/data, or raise rootDisk.sizeGiB.",
    );
  }
}

/**
 * cloud-init mounts a cloud's temporary disk at /mnt, unless an entry names the disk. This one has no other place,
 * since cloud-init would write that to /etc/fstab even where there is no such disk. The user's `cloudInit` can give one.
 */
export function mountsCloudConfig({ disks }: Host): Layer {
  const needsMnt = disks.some(({ settings: { mount } }) => mount !== undefined && covers("/mnt", mount));
  return needsMnt ? { mounts: [["ephemeral0"]] } : {};
}
