import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stateLocation } from "../../model/backend";
import type { Cluster } from "../../model/cluster";
import { projectFolder } from "../../model/project";
import { UserError } from "../../model/report";

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Terraform rewrites a local state in place, so a kill can leave it cut short. Only the user knows that none is at work. */
export function checkLocalState(cluster: Cluster): void {
  if (cluster.settings.backend.type !== "local") return;
  const file = join(projectFolder(), stateLocation(cluster));
  const [state, backup] = [file, `${file}.backup`].map((path) => (existsSync(path) ? readFileSync(path, "utf8") : ""));
  // Both are empty until a first deploy.
  if (state ? isJson(state) : !backup) return;
  const remedy = backup ? `copy ${file}.backup over it` : "delete it";
  throw new UserError(`${file} was cut short. Make sure that no deploy is running, ${remedy}, and run this again.`);
}
