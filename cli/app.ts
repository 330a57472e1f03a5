import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../model/report";

/** Runs the project's own app, as `cdktf synth` does but without its start-up, and returns the stacks' folders. */
export function synthesize(): Map<string, string> {
  const {
    app,
    output = "cdktf.out",
    context = {},
  } = JSON.parse(readFileSync("cdktf.json", "utf8")) as { app: string; output?: string; context?: object };
  const outdir = process.env.CDKTF_OUTDIR ?? output;
  mkdirSync(outdir, { recursive: true });
  const env = { ...process.env, CDKTF_OUTDIR: outdir, CDKTF_CONTEXT_JSON: JSON.stringify(context) };
  if (spawnSync(app, { shell: true, stdio: "inherit", env }).status !== 0)
    throw new UserError(`The app "${app}" failed.`);
  const { stacks } = JSON.parse(readFileSync(join(outdir, "manifest.json"), "utf8")) as {
    stacks: Record<string, { workingDirectory: string }>;
  };
  return new Map(Object.entries(stacks).map(([name, { workingDirectory }]) => [name, join(outdir, workingDirectory)]));
}
