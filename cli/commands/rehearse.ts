import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../model/report";
import { packageRoot } from "../../model/templates";

export function run(args: string[]): number {
  const script = join(packageRoot, "rig", "commands", "rehearse.ts");
  if (!existsSync(script)) {
    const remedy = 'In a clone of Muster, run "npm run rig:install" and "npm run rehearse -- /path/to/your/file.yaml".';
    throw new UserError(`A rehearsal needs the rig, which the package does not hold. ${remedy}`);
  }
  return (
    spawnSync(join(packageRoot, "node_modules", ".bin", "tsx"), [script, ...args], { stdio: "inherit" }).status ?? 1
  );
}
