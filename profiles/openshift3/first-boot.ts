import type { Host } from "../../model/cluster";
import type { Layer } from "../../model/layers";
import { openshift3Settings } from "./settings";

/** Readiness links this to the disk, whose own path is not known before the deploy and differs by platform. */
export const dockerDevice = "/var/lib/muster/disks/docker";

export function hasDockerDisk({ disks }: Host): boolean {
  return disks.some(({ name, settings }) => name === "docker" && settings.mount === undefined);
}

function rootFile(path: string, permissions: string, content: string): Layer {
  return { path, owner: "root:root", permissions, content };
}

export function cloudConfig(host: Host): Layer {
  const { user } = host.settings.ssh;
  const dockerStorage = rootFile("/etc/sysconfig/docker-storage-setup", "0644", `DEVS=${dockerDevice}\nVG=docker_vg\n`);
  // sudo skips any file with a dot in its name.
  const sudoersPath = `/etc/sudoers.d/99-${user.replaceAll(".", "_")}-cloud-init-requiretty`;
  const files = [
    ...(hasDockerDisk(host) ? [dockerStorage] : []),
    ...(user === "root" ? [] : [rootFile(sudoersPath, "0440", `Defaults:${user} !requiretty\n`)]),
  ];
  const isOnline = openshift3Settings.of(host).deploymentType === "online";
  return {
    write_files: files.length > 0 ? files : undefined,
    // cloud-init would otherwise format an instance store and mount it at /mnt.
    mounts: hasDockerDisk(host) ? [["ephemeral0"]] : undefined,
    ...(isOnline && {
      disable_root: false,
      growpart: { mode: "auto", devices: ["/", "/var"] },
      runcmd: ["! mountpoint -q /var || xfs_growfs /var"],
    }),
  };
}
