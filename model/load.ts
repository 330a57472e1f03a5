import * as v from "valibot";
import { isMap } from "yaml";
import { checkCluster } from "./checks";
import type { Cluster } from "./cluster";
import { SourceDocument, Unreadable } from "./document";
import { expand } from "./expand";
import type { Layer } from "./layers";
import type { Platform } from "./platform";
import type { Profile, Unresolved } from "./profile";
import { Reader } from "./reader";
import { Report, type Claim, type Fault } from "./report";
import { fileSchema, settingsSchema } from "./schema";

/** The platforms and profiles that a file may choose from. */
export interface Catalog {
  readonly platforms: readonly Platform[];
  readonly profiles: readonly Profile[];
}

export interface Source {
  readonly name: string;
  /** The path that faults are reported against. */
  readonly file: string;
  text(): string;
}

export interface Loaded {
  readonly name: string;
  readonly file: string;
  /** Undefined when any fault is an error. */
  readonly cluster: Cluster | undefined;
  readonly faults: readonly Fault[];
  readonly reminders: readonly Fault[];
  readonly claims: readonly Claim[];
}

function readCluster(source: Source, catalog: Catalog, env: Unresolved["env"], report: Report): Cluster | undefined {
  const top = { pools: [] };
  if (!/^[a-z0-9][\w-]*$/i.test(source.name)) {
    report.error(top, "", "the file's name is the stack's name. Rename it with letters, digits, - and _ only.");
  }
  const document = new SourceDocument(source.text());
  if (!isMap(document.root)) {
    const message = 'the file must be a mapping of settings. Start with "platform:" and "profile:".';
    throw new Unreadable(message, document.positionOf(document.root));
  }
  for (const { position } of document.comments.filter(({ text }) => /^##\s*template:\s*jinja/i.test(text))) {
    const fault = "cloudInit is no Jinja template, so {{ }} would reach the host as text.";
    report.reject([], position, `${fault} Remove this line, and read such values with cloud-init query in a step.`, [
      "cloudInit",
    ]);
  }
  const reader = new Reader(document, report);
  const written = reader.entriesOf(document.root, []);
  const choose = <T extends { name: string }>(key: string, choices: readonly T[]): T | undefined => {
    const names = choices.map(({ name }) => name);
    const chosen = reader.read(v.picklist(names), written.get(key)?.value, [key]);
    if (chosen === undefined) report.error(top, key, `is missing. Choose from: ${names.join(", ")}.`);
    return choices.find(({ name }) => name === chosen);
  };
  const platform = choose("platform", catalog.platforms);
  const profile = choose("profile", catalog.profiles);
  if (!platform || !profile) return undefined;

  const schema = settingsSchema([platform], [profile]);
  const file = reader.read(fileSchema(schema), document.root) as Layer;
  if (profile.platforms && !profile.platforms.includes(platform.name)) {
    report.error(
      top,
      "profile",
      `${profile.name} runs only on ${profile.platforms.join(", ")}. Change the platform or the profile.`,
    );
    return undefined;
  }
  const cluster = expand({ name: source.name, file, env, platform, profile, schema, report });
  if (cluster) checkCluster(cluster, report);
  return cluster;
}

/** Reads and checks one environment. Every fault comes back in the result; none is thrown. */
export function load(source: Source, catalog: Catalog, env: Unresolved["env"] = process.env): Loaded {
  const report = new Report(source.file);
  let cluster: Cluster | undefined;
  try {
    cluster = readCluster(source, catalog, env, report);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    report.reject([], error.position, error.message);
  }
  const { faults, reminders, claims } = report;
  return {
    name: source.name,
    file: source.file,
    cluster: report.failed ? undefined : cluster,
    faults,
    reminders,
    claims,
  };
}
