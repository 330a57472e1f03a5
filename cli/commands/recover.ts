import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { createInterface } from "node:readline/promises";
import { parseArgs } from "node:util";
import { UserError } from "../../model/report";
import { loadCluster } from "../../profiles/environments";
import { synthesize } from "../app";
import { counted, layouts } from "../layout";
import type { PlatformRecovery, Verdict } from "../recover/finder";
import { checkLocalState } from "../recover/local-state";
import { recoveries } from "../recover/platforms";
import { Search } from "../recover/search";
import { parseState } from "../recover/state";
import { terraform } from "../terraform";
import { onlyArgument } from "../usage";

const actions: Record<Verdict, string> = {
  ours: "import",
  unfinished: "import, to be replaced",
  foreign: "leave: not this cluster's",
};

async function isApproved(): Promise<boolean> {
  if (!process.stdin.isTTY) throw new UserError("Nothing was imported. Run this in a terminal, or add --auto-approve.");
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  try {
    return (await terminal.question("Add these to the state? Only yes does so: ")).trim() === "yes";
  } finally {
    terminal.close();
  }
}

async function recover(platform: PlatformRecovery, folder: string, scratch: string, asks: boolean): Promise<number> {
  const state = parseState(terraform(folder, "state", "pull"));
  const findings = await new Search(platform, state, folder, scratch).run();
  const rows = findings.map(({ address, id, verdict }) => [address, id, actions[verdict]]);
  if (rows.length > 0) console.log(layouts.text.table(["Resource", "Found", "Action"], rows));
  const imports = findings.filter(({ verdict }) => verdict !== "foreign").length;
  if (imports === 0) {
    console.log("Nothing of this cluster's was found that the state lacks.");
    return 0;
  }
  if (asks && !(await isApproved())) return 1;
  // Terraform refuses this if someone else has written the state meanwhile, or holds its lock.
  const file = resolve(scratch, "recovered.tfstate");
  writeFileSync(file, JSON.stringify({ ...state, serial: state.serial + 1 }));
  terraform(folder, "state", "push", "-no-color", file);
  console.log(`Imported ${counted(imports, "resource")}. Now deploy or destroy.`);
  return 0;
}

export async function run(args: string[]): Promise<number> {
  const options = { "auto-approve": { type: "boolean" } } as const;
  const { positionals, values } = parseArgs({ args, allowPositionals: true, options });
  const cluster = loadCluster(onlyArgument(positionals, "environment"));
  const platform = recoveries[cluster.platform.name];
  if (!platform) throw new UserError(`This cannot search ${cluster.platform.name}. See docs/recovery.md.`);
  checkLocalState(cluster);
  const folder = synthesize().get(cluster.name);
  if (!folder) throw new UserError(`The app made no stack named ${cluster.name}.`);
  terraform(folder, "init", "-input=false", "-no-color");

  console.error(`Looking for what the state of ${cluster.name} lacks.`);
  const scratch = mkdtempSync(`${folder}.recover-`);
  // Ctrl-C reaches Terraform too, and its failure then removes the copy of the state.
  process.on("SIGINT", () => undefined);
  try {
    return await recover(platform, folder, scratch, !values["auto-approve"]);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
