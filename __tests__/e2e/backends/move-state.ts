import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Rig } from "../../../rig/rig";

/** The steps of docs/backends.md, which are the same between any two backends. */
export async function moveState(rig: Rig, backend: object) {
  const moving = join(rig.directory, "moving.tfstate");
  writeFileSync(moving, (await rig.terraform.run("state", "pull")).stdout);
  for (const old of [rig.terraform.directory, join(rig.directory, "state")])
    rmSync(old, { recursive: true, force: true });
  rig.edit((file) => (file.backend = backend));
  await rig.terraform.run("state", "push", moving);
}
