import type { Cluster, Disk, Host } from "./cluster";

/** The members of each quorum that has any, by the quorum's name. */
export function quorumsOf({ profile, hosts }: Cluster): Map<string, Host[]> {
  const quorums = new Map<string, Host[]>();
  for (const host of hosts) {
    for (const name of new Set(host.roles.flatMap((role) => profile.roles?.[role]?.quorum ?? []))) {
      const members = quorums.get(name) ?? [];
      members.push(host);
      quorums.set(name, members);
    }
  }
  return quorums;
}

/** The disks that cannot leave the host unless it stops. */
export function disksThatStop({ platform }: Cluster, { disks }: Host): Disk[] {
  return disks.filter((disk) => platform.stopsToDetach?.(disk));
}

export function quorumRefusal(quorum: string, members: string): string {
  return (
    `This would take down more than one member of the ${quorum} quorum at once: ${members}. ` +
    "Change one host in each deploy: put the new value, such as size, under pools.POOL.hosts.NUMBER, and move it up " +
    "once every host has it; or retire one number. For a setting that no single host takes, add a pool that has it, " +
    "and retire the old hosts one by one. A setting that only the top of the file takes needs a new cluster, or a destroy first."
  );
}
