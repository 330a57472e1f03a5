import { cpSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../../model/templates";
import { exampleNames } from "../support/clusters";
import { project } from "../support/project";
import { run, stackOf, work } from "./shell";

const forked = join(work, "forked");
const original = project();

beforeAll(() => {
  run(work, process.execPath, join(packageRoot, "dist/muster.js"), "init", forked, "--example", "linode-nomad");
  const manual = readFileSync(join(packageRoot, "docs/moving-out.md"), "utf8");
  run(forked, "sh", "-ec", /## To cdktn[^]*?```sh\n([^`]*)```/.exec(manual)![1]!);
  // Linked, since they are 660 MB. With --preserve-symlinks they still find this project's cdktf.
  for (const name of ["aws", "azurerm", "dns", "vsphere"].map((each) => `node_modules/@cdktf/provider-${each}`)) {
    symlinkSync(realpathSync(join(packageRoot, name)), join(forked, name));
  }
  for (const folder of [forked, original.folder]) {
    cpSync(join(packageRoot, "environments"), join(folder, "environments"), { recursive: true });
  }
  run(forked, "env", "NODE_OPTIONS=--preserve-symlinks", process.execPath, "--import", "tsx", "main.ts");
  original.muster(["synth"]);
});

it.each(exampleNames)("gives the same JSON for %s under the cdktn alias", (name) => {
  const [ours, theirs] = [stackOf(original.folder, name), stackOf(forked, name)];
  expect([ours, theirs].map((stack) => stack["//"].metadata.version)).toEqual(["0.21.0", "0.24.0"]);
  expect({ ...theirs, "//": undefined }).toEqual({ ...ours, "//": undefined });
});
