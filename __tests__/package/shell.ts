import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

jest.setTimeout(900_000);
export const work = mkdtempSync(join(tmpdir(), "muster-package-"));
afterAll(() => rmSync(work, { recursive: true, force: true }));

// As from a user's shell: nothing of the npm run that started this test.
export const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|INIT_CWD|NODE_ENV)/.test(name))),
  PATH: process.env
    .PATH!.split(":")
    .filter((folder) => !folder.includes("node_modules"))
    .join(":"),
  CHECKPOINT_DISABLE: "1",
  DISABLE_VERSION_CHECK: "1",
};
export const run = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" });
export const stackOf = (project: string, name: string) =>
  JSON.parse(readFileSync(join(project, "cdktf.out/stacks", name, "cdk.tf.json"), "utf8"));
