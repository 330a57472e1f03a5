import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { parseArgs } from "node:util";
import { projectFolder } from "../../model/project";
import { UserError } from "../../model/report";
import { loadCluster } from "../../profiles/environments";
import { deployedFiles } from "../outputs";
import { onlyArgument } from "../usage";

export function run(args: string[]): number {
  const { positionals } = parseArgs({ args, allowPositionals: true });
  const cluster = loadCluster(onlyArgument(positionals, "environment"));
  const folder = join(projectFolder(), "out", cluster.name);
  for (const [path, text] of Object.entries(deployedFiles(cluster))) {
    const file = join(folder, path);
    if (!file.startsWith(folder + sep)) throw new UserError(`The state names a file outside ${folder}: ${path}`);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { mode: 0o644 });
    console.log(relative(".", file));
  }
  return 0;
}
