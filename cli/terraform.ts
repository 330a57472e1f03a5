import { spawnSync } from "node:child_process";
import { UserError } from "../model/report";

export interface TerraformResult {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** Runs a subcommand that may fail. */
export function attemptTerraform(folder: string, ...args: string[]): TerraformResult {
  const binary = process.env.TERRAFORM_BINARY_NAME ?? "terraform";
  const { error, ...result } = spawnSync(binary, args, { cwd: folder, encoding: "utf8", maxBuffer: Infinity });
  if (error) throw new UserError(`${binary} could not be started. Install it, or name it in TERRAFORM_BINARY_NAME.`);
  return result;
}

/** Runs a subcommand that must succeed, and returns what it printed. */
export function terraform(folder: string, ...args: string[]): string {
  const { status, stdout, stderr } = attemptTerraform(folder, ...args);
  if (status !== 0) throw new UserError(`terraform ${args[0]} failed:\n${stderr}`);
  return stdout;
}
