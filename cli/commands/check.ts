import { parseArgs } from "node:util";
import { findEnvironment, listEnvironments, orphanedStates, siblingsOf } from "../../model/project";
import { formatFault } from "../../model/report";
import { loadAloud } from "../../profiles/environments";
import { counted } from "../layout";

export function run(args: string[]): number {
  const { positionals } = parseArgs({ args, allowPositionals: true });
  const sources = positionals.length > 0 ? positionals.map(findEnvironment) : listEnvironments();
  const results = loadAloud(sources, siblingsOf(sources));
  for (const reminder of results.flatMap(({ reminders }) => reminders)) console.error(formatFault(reminder));
  if (positionals.length === 0) for (const warning of orphanedStates(results)) console.error(warning);
  for (const { file, cluster } of results)
    if (cluster) console.log(`${file}: fine, ${counted(cluster.hosts.length, "host")}`);
  if (results.length === 0) console.error("There is no environment file to check.");
  return results.every(({ cluster }) => cluster) ? 0 : 1;
}
