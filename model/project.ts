// Where a project keeps its environments, emitted files and state.
import { accessSync, constants, existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, extname, join, relative, resolve } from "node:path";
import { readText, Unreadable } from "./document";
import type { Loaded, Source } from "./load";
import { didYouMean, UserError, type Fault } from "./report";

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

/** States are closed to other users, whose check must work all the same. */
function isReadable(path: string): boolean {
  try {
    accessSync(path, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

function holdsResources(name: string): boolean {
  const state = join(projectFolder(), "state", `${name}.tfstate`);
  return isReadable(state) && /"resources":\s*\[\s*\{/.test(readFileSync(state, "utf8"));
}

/** Refuses a project's file whose cluster is in a local state that its backend no longer reads. */
export function refuseStrandedState(loaded: Loaded): Loaded {
  const { name, file, cluster, claims } = loaded;
  const type = cluster?.settings.backend.type ?? "local";
  if (type === "local" || dirname(resolve(file)) !== environmentsFolder() || !holdsResources(name)) return loaded;
  const { line = 1, column = 1 } = claims.find(({ setting }) => setting === "backend") ?? {};
  const message =
    `state/${name}.tfstate holds resources, but this file now uses the ${type} backend. ` +
    "Move the state as docs/backends.md says, or a deploy would make a second cluster. If you have, delete the old one.";
  const fault: Fault = { file, line, column, severity: "error", setting: "backend", message };
  return { ...loaded, cluster: undefined, faults: [fault, ...loaded.faults] };
}

/** Warnings about local states that still hold resources, though no environment has their name. */
export function orphanedStates(environments: readonly Loaded[]): string[] {
  const folder = join(projectFolder(), "state");
  const names = (isReadable(folder) ? readdirSync(folder) : []).flatMap(
    (file) => /^(.+)\.tfstate$/.exec(file)?.[1] ?? [],
  );
  const remedy =
    "If the file was renamed, give it its old name back: under a new one, a deploy makes a second cluster.";
  return names
    .filter((name) => !environments.some((each) => each.name === name) && holdsResources(name))
    .map((name) => `warning: state/${name}.tfstate holds resources, but no environment has that name. ${remedy}`);
}
