import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cacheDirectory, programsDirectory } from "../cache";
import { runCommand } from "../command";
import { parts } from "../install/parts";

const recordsDirectory = join(cacheDirectory, "installed");

runCommand(async (wanted) => {
  const unknown = wanted.find((name) => !(name in parts));
  if (unknown) throw new Error(`The rig has no part "${unknown}". Its parts are: ${Object.keys(parts).join(", ")}.`);
  for (const directory of [recordsDirectory, programsDirectory]) await mkdir(directory, { recursive: true });

  for (const [name, source] of Object.entries(parts)) {
    if (wanted.length > 0 ? !wanted.includes(name) : source.optional) continue;
    const record = join(recordsDirectory, name);
    const recipe = JSON.stringify(source.recipe);
    const recorded = existsSync(record) && (await readFile(record, "utf8")) === recipe;
    if (recorded && ((await source.isPresent?.()) ?? true)) continue;
    console.log(`Installing ${name}`);
    await source.install(name);
    await writeFile(record, recipe);
  }
  console.log(`Installed in ${cacheDirectory}`);
  return 0;
});
