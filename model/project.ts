// Where a project keeps its environments, emitted files and state.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, extname, join, relative, resolve } from "node:path";
import { readText, Unreadable } from "./document";
import type { Loaded, Source } from "./load";
import { didYouMean, UserError } from "./report";

export function environmentsFolder(): string {
  return resolve(process.env.MUSTER_ENVIRONMENTS || "environments");
}

/** The folder that holds `out/` and `state/`. */
export function projectFolder(): string {
  return dirname(environmentsFolder());
}

export function isEnvironmentFile(path: string): boolean {
  return /^[^.].*\.(?:ya?ml|json)$/i.test(basename(path));
}

export function sourceOf(file: string): Source {
  return { name: basename(file, extname(file)), file, text: () => readText(file) };
}

export function listEnvironments(): Source[] {
  const folder = environmentsFolder();
  if (!existsSync(folder)) {
    throw new UserError(`${folder}: no such folder. Run this in a project, or set MUSTER_ENVIRONMENTS.`);
  }
  const shown = relative(".", folder).startsWith("..") ? folder : relative(".", folder);
  const sources = readdirSync(folder)
    .filter(isEnvironmentFile)
    .sort()
    .map((file) => sourceOf(join(shown, file)));
  return sources.map((source) => {
    const twin = sources.find((other) => other !== source && other.name.toLowerCase() === source.name.toLowerCase());
    const refuse = (): never => {
      throw new Unreadable(`${twin?.file} has the same name, and the two would share one state. Rename or remove one.`);
    };
    return twin ? { ...source, text: refuse } : source;
  });
}

/** The project's other environments, if any of these is one of the project's. */
export function siblingsOf(sources: readonly Source[]): Source[] {
  const files = new Set(sources.map(({ file }) => resolve(file)));
  const folder = environmentsFolder();
  if (!existsSync(folder) || ![...files].some((file) => dirname(file) === folder)) return [];
  return listEnvironments().filter(({ file }) => !files.has(resolve(file)));
}

/** Takes an environment's name, or the path of its file. */
export function findEnvironment(nameOrFile: string): Source {
  if (isEnvironmentFile(nameOrFile)) return sourceOf(nameOrFile);
  const sources = listEnvironments();
  const source = sources.find(({ name }) => name === nameOrFile);
  if (source) return source;
  const names = sources.map(({ name }) => name);
  throw new UserError(
    `There is no environment "${nameOrFile}". ${names.length > 0 ? didYouMean(nameOrFile, names) : ""}`,
  );
}

/** Warnings about local states that still hold resources, though no environment uses them any more. */
export function orphanedStates(environments: readonly Loaded[]): string[] {
  const folder = join(projectFolder(), "state");
  const files = existsSync(folder) ? readdirSync(folder).filter((file) => file.endsWith(".tfstate")) : [];
  return files.flatMap((file) => {
    const owner = environments.find(({ name }) => `${name}.tfstate` === file);
    const backend = owner?.cluster?.settings.backend.type ?? "local";
    if (owner && backend === "local") return [];
    if (!/"resources":\s*\[\s*\{/.test(readFileSync(join(folder, file), "utf8"))) return [];
    const rest = owner
      ? `${owner.file} now uses the ${backend} backend. Move the state there and delete this file, or a deploy makes a second cluster.`
      : "no environment has that name. If the file was renamed, give it its old name back: under a new one, a deploy makes a second cluster.";
    return [`warning: state/${file} holds resources, but ${rest}`];
  });
}
