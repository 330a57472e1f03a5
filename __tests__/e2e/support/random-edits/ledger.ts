import type { Cluster, Host } from "../../../../model/cluster";
import type { Rig } from "../../../../rig/rig";

/** A file holds its own name. */
interface WrittenFile {
  /** The name of the data disk that it is on. Undefined on the root disk. */
  disk: string | undefined;
  /** Below that disk's mount. */
  path: string;
}

/** A disk's mount, by its name. */
type Mounts = Record<string, string>;

interface HostRecord {
  machineId: string;
  /** As readiness last left them. Undefined while it has never run there. */
  mounts: Mounts | undefined;
  files: WrittenFile[];
  /** The raw disks that were written to. */
  rawDisks: string[];
  stepRuns: number;
}

/** Written to on every host. The edits also mount disks over these. */
export const usedFolders = ["/srv/used", "/home"];
/** Written to within every mount. */
export const usedSubfolder = "used";

function mountsOf({ disks }: Host): Mounts {
  return Object.fromEntries(disks.flatMap(({ name, settings: { mount } }) => (mount ? [[name, mount]] : [])));
}

function locate(path: string, mounts: Mounts = {}): WrittenFile {
  const covering = Object.entries(mounts).filter(([, mount]) => path.startsWith(`${mount}/`));
  const [disk, mount = ""] = covering.sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
  return { disk, path: path.slice(mount.length) };
}

function pathOf({ disk, path }: WrittenFile, mounts: Mounts = {}) {
  return disk === undefined ? path : `${mounts[disk] ?? `/disk-${disk}-has-no-mount`}${path}`;
}

const deviceOf = (disk: string) => `/var/lib/muster/disks/${disk}`;

/** What has been written on each host, and where it must now be found. It knows only what a user would. */
export class Ledger {
  private readonly records = new Map<string, HostRecord>();
  private written = 0;

  constructor(private readonly rig: Rig) {}

  async writeFreshFiles({ hosts }: Cluster) {
    const name = `file-${++this.written}`;
    const writes = hosts.map((host) => {
      const record = this.records.get(host.id)!;
      const mounts = Object.values(record.mounts ?? {});
      const folders = [...usedFolders, ...mounts.flatMap((mount) => [mount, `${mount}/${usedSubfolder}`])];
      const paths = [...new Set(folders)].map((folder) => `${folder}/${name}`);
      record.files.push(...paths.map((path) => locate(path, record.mounts)));
      const script = `sudo mkdir -p ${folders.join(" ")} && echo ${name} | sudo tee ${paths.join(" ")}`;
      return this.rig.emitted.ssh(host.id, script);
    });
    await Promise.all(writes);
  }

  /** As a program would that keeps its data in a folder whose disk is not mounted yet. */
  async writeIn({ id }: Host, folder: string) {
    const [record, name] = [this.records.get(id)!, `file-${++this.written}`];
    await this.rig.emitted.ssh(id, `sudo mkdir -p ${folder} && echo ${name} | sudo tee ${folder}/${name}`);
    record.files.push(locate(`${folder}/${name}`, record.mounts));
  }

  /** Bytes with no signature that blkid knows. */
  async writeRaw({ id }: Host, disk: string) {
    await this.rig.emitted.ssh(id, `echo ${disk} | sudo dd of=${deviceOf(disk)} conv=notrunc,fsync`);
    this.records.get(id)!.rawDisks.push(disk);
  }

  /** Whether these mounts would put something out of reach, or take the home from under the deploy's own login. */
  isInTheWayOf({ hosts }: Cluster) {
    return hosts.some((host) => {
      const record = this.records.get(host.id);
      if (!record) return false;
      const mounts = mountsOf(host);
      const stays = ({ disk }: WrittenFile) => disk === undefined || host.disks.some(({ name }) => name === disk);
      const home = locate("/home/", record.mounts);
      return (
        record.rawDisks.some((disk) => disk in mounts) ||
        (stays(home) && pathOf(home, mounts) !== "/home/") ||
        record.files.filter(stays).some((file) => locate(pathOf(file, mounts), mounts).disk !== file.disk)
      );
    });
  }

  /** Notes a deploy, and returns the ids of the hosts and disks whose files went with it. */
  async note(cluster: Cluster, isMounted: boolean): Promise<string[]> {
    const lost = new Set<string>();
    for (const host of cluster.hosts) {
      // vSphere lists a machine by its path, which a rebuild keeps.
      const machineId = `${(await this.rig.machine(host.id)).id} ${host.settings.generation}`;
      if (!this.records.has(host.id)) {
        this.records.set(host.id, { machineId, mounts: undefined, files: [], rawDisks: [], stepRuns: 0 });
      }
      const record = this.records.get(host.id)!;
      if (record.machineId !== machineId) {
        lost.add(host.id);
        Object.assign(record, { machineId, stepRuns: 0, files: record.files.filter(({ disk }) => disk) });
      }
      const isKept = (disk: string | undefined) =>
        disk === undefined || host.disks.some(({ name }) => name === disk) || !lost.add(`${host.id}_${disk}`);
      record.files = record.files.filter(({ disk }) => isKept(disk));
      record.rawDisks = record.rawDisks.filter(isKept);
      if (!isMounted) continue;
      // A root disk's files may have been carried over to a disk that now lies above them.
      const mounts = mountsOf(host);
      record.files = record.files.map((file) => (file.disk ? file : locate(file.path, mounts)));
      record.mounts = mounts;
    }
    for (const [id, { files, rawDisks }] of this.records) {
      if (cluster.hosts.some((host) => host.id === id)) continue;
      for (const disk of [...files.map(({ disk }) => disk), ...rawDisks]) lost.add(disk ? `${id}_${disk}` : id);
      this.records.delete(id);
    }
    return [...lost];
  }

  /** Logs in to each host through the emitted ssh_config. Returns how many more times its step has run since. */
  async expectAllReadable({ hosts }: Cluster): Promise<Record<string, number>> {
    const checks = hosts.map(async ({ id }) => {
      const record = this.records.get(id)!;
      const paths = record.files.map((file) => pathOf(file, record.mounts));
      const script = [
        "cat /var/lib/runs 2>/dev/null | wc -l",
        `for path in ${paths.join(" ")}; do { read -r text <$path && [ $text = \${path##*/} ]; } 2>/dev/null || echo $path; done`,
        ...record.rawDisks.map(
          (disk) => `[ "$(sudo head -n 1 ${deviceOf(disk)})" = ${disk} ] || echo raw disk ${disk}`,
        ),
      ];
      const [runs, ...unreadable] = (await this.rig.emitted.ssh(id, script.join("\n"))).split("\n");
      expect({ host: id, unreadable }).toEqual({ host: id, unreadable: [] });
      const more = Number(runs) - record.stepRuns;
      record.stepRuns = Number(runs);
      return [id, more] as const;
    });
    return Object.fromEntries(await Promise.all(checks));
  }
}
