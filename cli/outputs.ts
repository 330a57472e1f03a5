import { spawnSync } from "node:child_process";
import type { Cluster } from "../model/cluster";
import { UserError } from "../model/report";
import { synthesize } from "./app";

function terraform(folder: string, ...args: string[]): string {
  const binary = process.env.TERRAFORM_BINARY_NAME ?? "terraform";
  const { error, status, stdout, stderr } = spawnSync(binary, args, {
    cwd: folder,
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  if (error) throw new UserError(`${binary} could not be started. Install it, or name it in TERRAFORM_BINARY_NAME.`);
  if (status !== 0) throw new UserError(`${binary} ${args[0]} failed:\n${stderr}`);
  return stdout;
}

/** The emitted files' texts by path, from the state, wherever the backend keeps it. */
export function deployedFiles({ name }: Cluster): Record<string, string> {
  const folder = synthesize().get(name);
  if (!folder) throw new UserError(`The app made no stack named ${name}.`);
  terraform(folder, "init", "-input=false", "-no-color");
  const { files } = JSON.parse(terraform(folder, "output", "-json")) as { files?: { value: Record<string, string> } };
  if (!files) throw new UserError(`The state of ${name} holds no files yet. Deploy it first.`);
  return files.value;
}
