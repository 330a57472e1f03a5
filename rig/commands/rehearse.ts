import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { parseArgs } from "node:util";
import { findEnvironment } from "../../model/project";
import { requireCluster } from "../../profiles/environments";
import { missingProvider } from "../cache";
import { runCommand } from "../command";
import { Rig } from "../rig";
import { attachSealed, isSealed } from "../seal";
import { chosenHostKind } from "../variables";
import { runInProject } from "../workplace";

const usage = "Usage: npm run rehearse -- ENV [--out DIR] [--run COMMAND]";

function keepFiles(rig: Rig, out: string | undefined): void {
  if (out && existsSync(rig.emitted.directory)) cpSync(rig.emitted.directory, out, { recursive: true });
}

async function destroy(rig: Rig): Promise<void> {
  await rig.destroy();
  const leftovers = await rig.standIn.leftovers();
  if (leftovers.length > 0) throw new Error(`The destroy left these in the stand-in: ${leftovers.join(", ")}.`);
}

/** Puts the file back afterwards, since the command may leave it broken or gone. */
async function runOwnCommand(rig: Rig, command: string): Promise<number> {
  const deployed = readFileSync(rig.file.path);
  console.log(`\nRunning in ${rig.directory}: ${command}`);
  const exitCode = await runInProject(rig, command);
  mkdirSync(dirname(rig.file.path), { recursive: true });
  writeFileSync(rig.file.path, deployed);
  return exitCode;
}

async function rehearse(rig: Rig, out: string | undefined, command: string | undefined): Promise<number> {
  // An inventory is most needed when a host has failed.
  await rig.deploy().finally(() => keepFiles(rig, out));
  const done = ["deployed", `Ansible reached ${(await rig.emitted.ping()).join(", ")}`];
  let exitCode = 0;
  if (command !== undefined) {
    exitCode = await runOwnCommand(rig, command);
    keepFiles(rig, out);
    done.push(`the command exited with ${exitCode}`);
  }
  try {
    await destroy(rig);
    console.log(`\nRehearsed ${rig.name} on a stand-in: ${done.join(", ")}, and destroyed.`);
  } catch (error) {
    // A command may have lost the state on purpose. The stand-in goes with the rehearsal in any case.
    if (command === undefined) throw error;
    console.error((error as Error).message);
  }
  if (out) console.log(`Its files, with the stand-in's addresses, are in ${out}.`);
  return exitCode;
}

runCommand(async (args) => {
  const options = { out: { type: "string" }, run: { type: "string" } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [wanted] = positionals;
  if (wanted === undefined || positionals.length > 1) throw new Error(usage);
  const source = findEnvironment(wanted);
  const missing = missingProvider(requireCluster(source).platform.name);
  if (missing) throw new Error(`${source.name} cannot be rehearsed: ${missing}.`);
  if (isSealed()) {
    const rig = await Rig.start(source.name, source.text(), { echo: true, hosts: chosenHostKind() ?? "real" });
    return rehearse(rig, values.out && resolve(values.out), values.run).finally(() => rig.stop());
  }
  const flags = Object.entries(values).map(([name, value]) => `--${name}=${value}`);
  return attachSealed([process.execPath, ...process.execArgv, __filename, source.file, ...flags]);
});
