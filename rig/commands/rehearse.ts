import { cpSync, existsSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { findEnvironment } from "../../model/project";
import { requireCluster } from "../../profiles/environments";
import { missingProvider } from "../cache";
import { runCommand } from "../command";
import { readSettings } from "../environment-file";
import { Rig } from "../rig";
import { isSealed, runSealed } from "../seal";

async function rehearse(name: string, file: string, out: string | undefined): Promise<void> {
  const rig = await Rig.start(name, readSettings(file), { echo: true });
  try {
    await rig.deploy();
  } finally {
    // An inventory is most needed when a host has failed.
    if (out && existsSync(rig.emitted.directory)) cpSync(rig.emitted.directory, out, { recursive: true });
  }
  const answered = await rig.emitted.ping();
  await rig.destroy();
  const leftovers = await rig.standIn.leftovers();
  if (leftovers.length > 0) throw new Error(`The destroy left these in the stand-in: ${leftovers.join(", ")}.`);
  await rig.stop();
  console.log(`\nRehearsed ${name} on a stand-in: deployed, Ansible reached ${answered.join(", ")}, and destroyed.`);
  if (out) console.log(`Its files, with the stand-in's addresses, are in ${out}.`);
}

runCommand(async (args) => {
  const { values, positionals } = parseArgs({ args, options: { out: { type: "string" } }, allowPositionals: true });
  const [wanted] = positionals;
  if (wanted === undefined || positionals.length > 1) throw new Error("Usage: npm run rehearse -- ENV [--out DIR]");
  const source = findEnvironment(wanted);
  const out = values.out && resolve(values.out);
  if (isSealed()) {
    await rehearse(source.name, source.file, out);
    return 0;
  }
  const missing = missingProvider(requireCluster(source).platform.name);
  if (missing) throw new Error(`${source.name} cannot be rehearsed: ${missing}.`);
  const again = [process.execPath, ...process.execArgv, __filename, source.file, ...(out ? ["--out", out] : [])];
  return (await runSealed(again, { echo: true })).exitCode;
});
