import { spawnSync } from "node:child_process";
import { basename, dirname } from "node:path";
import { decodeText, Unreadable } from "../model/document";
import type { Source } from "../model/load";
import { environmentsFolder, isEnvironmentFile, sourceOf } from "../model/project";
import { UserError } from "../model/report";

function git(args: string[], input?: string): Buffer {
  const { error, status, stdout, stderr } = spawnSync("git", args, {
    cwd: dirname(environmentsFolder()),
    input,
    maxBuffer: Infinity,
  });
  if (error) throw new UserError("--since needs git, which could not be started.");
  if (status !== 0)
    throw new UserError(
      `git: ${stderr.toString().trim()}\nGive --since a commit, branch or tag that this checkout has.`,
    );
  return stdout;
}

/** The ids of what these commits have at a path, through any symbolic links that stay within the repository. */
function objectsAt(commits: readonly string[], path: string): string[] {
  const questions = commits.map((commit) => `${commit}:./${path}\n`).join("");
  const answers = git(["cat-file", "--batch-check", "--follow-symlinks"], questions).toString();
  return answers.match(/^[\da-f]+(?= (?:blob|tree) )/gm) ?? [];
}

function sourceIn(blob: string | undefined, path: string, ref: string): Source {
  let bytes: Buffer | undefined;
  const text = (): string => {
    if (!blob) throw new Unreadable("it links to a file that the repository does not hold.");
    return decodeText((bytes ??= git(["cat-file", "blob", blob])));
  };
  return { name: sourceOf(path).name, file: `${ref}:${path}`, text };
}

export interface Committed extends Source {
  /** Each version that the file has had up to this commit, newest first. */
  history(): Source[];
}

/** The environment files as a commit has them. */
export function environmentsAt(ref: string): Committed[] {
  const commit = git(["rev-list", "--max-count=1", "--end-of-options", ref, "--"]).toString().trim();
  const folder = basename(environmentsFolder());
  const [tree] = objectsAt([commit], folder);
  const names = tree ? git(["ls-tree", "-z", "--name-only", "--full-tree", tree]).toString().split("\0") : [];
  return names.filter(isEnvironmentFile).map((name) => {
    const path = `${folder}/${name}`;
    const history = (): Source[] => {
      const commits = git(["rev-list", "--first-parent", commit]).toString().trim().split("\n");
      return [...new Set(objectsAt(commits, path))].map((blob) => sourceIn(blob, path, ref));
    };
    return { ...sourceIn(objectsAt([commit], path)[0], path, ref), history };
  });
}
