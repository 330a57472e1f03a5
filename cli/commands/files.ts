import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { parseArgs } from "node:util";
import { sync as writeAtomically } from "write-file-atomic";
import type { Delivery, Destination } from "../../model/profile";
import { projectFolder } from "../../model/project";
import { UserError } from "../../model/report";
import { loadCluster } from "../../profiles/environments";
import { deployedFiles } from "../outputs";
import { onlyArgument } from "../usage";

function destinationAt(folder: string): Destination {
  const pathOf = (path: string): string => join(folder, path);
  return { pathOf, read: (path) => (existsSync(pathOf(path)) ? readFileSync(pathOf(path)) : undefined) };
}

/** A file that exists keeps its mode and owner, and a link keeps its target. */
function write(folder: string, files: Delivery["files"]): void {
  for (const [path, content] of Object.entries(files)) {
    const file = join(folder, path);
    if (!file.startsWith(folder + sep)) throw new UserError(`The state names a file outside ${folder}: ${path}`);
    mkdirSync(dirname(file), { recursive: true });
    writeAtomically(file, content);
    console.log(relative(".", file));
  }
}

export function run(args: string[]): number {
  const { positionals, values } = parseArgs({ args, allowPositionals: true, options: { into: { type: "string" } } });
  const cluster = loadCluster(onlyArgument(positionals, "environment"));
  const { into } = values;
  const emitted = deployedFiles(cluster);
  const delivery = into === undefined ? undefined : cluster.profile.deliver?.(emitted, destinationAt(into));
  write(resolve(into ?? join(projectFolder(), "out", cluster.name)), delivery?.files ?? emitted);
  for (const warning of delivery?.warnings ?? []) console.error(`warning: ${warning}`);
  return 0;
}
