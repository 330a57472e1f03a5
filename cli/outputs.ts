import type { Cluster } from "../model/cluster";
import { UserError } from "../model/report";
import { synthesize } from "./app";
import { terraform } from "./terraform";

/** The emitted files' texts by path, from the state, wherever the backend keeps it. */
export function deployedFiles({ name }: Cluster): Record<string, string> {
  const folder = synthesize().get(name);
  if (!folder) throw new UserError(`The app made no stack named ${name}.`);
  terraform(folder, "init", "-input=false", "-no-color");
  const { files } = JSON.parse(terraform(folder, "output", "-json")) as { files?: { value: Record<string, string> } };
  if (!files) throw new UserError(`The state of ${name} holds no files yet. Deploy it first.`);
  return files.value;
}
