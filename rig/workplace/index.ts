// Makes the rig's temporary project a place where a person's own commands work with no flags.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { projectRoot } from "../cache";
import { attached } from "../process";
import type { Rig } from "../rig";
import { sealedHome } from "../seal";

/** `sh` runs the command in the project's folder, on this process's terminal. Returns its exit code. */
export function runInProject(rig: Rig, command: string): Promise<number> {
  const config: object = JSON.parse(readFileSync(join(projectRoot, "cdktf.json"), "utf8"));
  const app = 'node "$MUSTER_RIG_CHECKOUT/dist/main.js"';
  writeFileSync(join(rig.directory, "cdktf.json"), JSON.stringify({ ...config, app }, null, 2));
  writeFileSync(join(sealedHome, ".ssh", "config"), `Include ${join(rig.emitted.directory, "ssh_config")}\n`);
  const env = {
    ...rig.env,
    PATH: `${join(__dirname, "bin")}:${process.env.PATH}`,
    MUSTER_RIG_CHECKOUT: projectRoot,
    MUSTER_RIG_STACK: rig.terraform.directory,
    // With a mirror, locking would ask the public registry.
    CDKTF_SKIP_PROVIDER_LOCK: "true",
    ANSIBLE_INVENTORY: join(rig.emitted.directory, "inventory.yaml"),
    ANSIBLE_PYTHON_INTERPRETER: "/usr/bin/python3",
  };
  return attached("sh", ["-c", command], { cwd: rig.directory, env });
}
