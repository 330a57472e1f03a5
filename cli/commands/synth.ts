import { parseArgs } from "node:util";
import { listEnvironments } from "../../model/project";
import { loadTogether } from "../../profiles/environments";
import { synthesize } from "../app";
import { counted, layouts } from "../layout";

export function run(args: string[]): number {
  parseArgs({ args });
  const sources = listEnvironments();
  // The app has printed every fault by now.
  const folders = synthesize();
  const rows = loadTogether(sources).flatMap(({ name, cluster }) => {
    const folder = folders.get(name);
    if (!cluster || !folder) return [];
    const pools = cluster.pools.map(({ name, hosts }) => `${hosts.length} ${name}`).join(", ");
    const disks = String(cluster.hosts.flatMap((host) => host.disks).length);
    return [[cluster.name, cluster.platform.name, cluster.profile.name, pools, disks, folder]];
  });
  console.log(layouts.text.table(["Environment", "Platform", "Profile", "Hosts", "Disks", "Stack"], rows));
  if (rows.length === sources.length) return 0;
  console.error(`Left out: ${counted(sources.length - rows.length, "environment")}, for the reasons above.`);
  return 1;
}
