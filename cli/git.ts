import { spawnSync } from "node:child_process";
import { basename, dirname } from "node:path";
import { decodeText } from "../model/document";
import type { Source } from "../model/load";
import { environmentsFolder, isEnvironmentFile, sourceOf } from "../model/project";
import { UserError } from "../model/report";

function git(...args: string[]): Buffer {
  const { error, status, stdout, stderr } = spawnSync("git", args, {
    cwd: dirname(environmentsFolder()),
    maxBuffer: Infinity,
  });
  if (error) throw new UserError("--since needs git, which could not be started.");
  if (status !== 0)
    throw new UserError(
      `git: ${stderr.toString().trim()}\nGive --since a commit, branch or tag that this checkout has.`,
    );
  return stdout;
}

/** The environment files as a commit has them. */
export function environmentsAt(ref: string): Source[] {
  const listing = git("ls-tree", "-z", "--name-only", "--end-of-options", ref, `${basename(environmentsFolder())}/`);
  return listing
    .toString()
    .split("\0")
    .filter(isEnvironmentFile)
    .map((path) => {
      let bytes: Buffer | undefined;
      const text = (): string => decodeText((bytes ??= git("cat-file", "blob", `${ref}:./${path}`)));
      return { name: sourceOf(path).name, file: `${ref}:${path}`, text };
    });
}
