import { readFileSync, writeFileSync } from "node:fs";
import { parse, type ScalarTag, stringify, type Tags } from "yaml";
import type { Cluster } from "../model/cluster";
import { sourceOf } from "../model/project";
import { requireCluster } from "../profiles/environments";

/** A file's content as plain data. Tests also write what the schema would refuse, so it is untyped. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type FileSettings = Record<string, any>;

/** The rig's own copy of an environment file. */
export class EnvironmentFile {
  constructor(readonly path: string) {}

  read(): FileSettings {
    return readSettings(this.path);
  }

  write(settings: FileSettings): void {
    // Quoted, so that no text is read back as a number or a flag.
    writeFileSync(this.path, stringify(settings, { defaultStringType: "QUOTE_DOUBLE", defaultKeyType: "PLAIN" }));
  }

  cluster(): Cluster {
    return requireCluster(sourceOf(this.path));
  }
}

export function readSettings(path: string): FileSettings {
  const text = readFileSync(path, "utf8");
  // As Muster reads it, 22.10 is a version and not the number 22.1.
  const customTags = (tags: Tags): Tags => tags.filter((tag) => !(tag as ScalarTag).tag.endsWith(":float"));
  // Through JSON, so that an edit in one place never reaches another through an alias.
  return JSON.parse(JSON.stringify(parse(text, { merge: true, maxAliasCount: -1, customTags })));
}

/** Says, at every level that could say otherwise, that anything may be deleted. */
export function liftProtection(settings: FileSettings): void {
  settings.protect = false;
  for (const pool of Object.values<FileSettings | null>(settings.pools ?? {})) {
    for (const level of [pool, ...Object.values<FileSettings | null>(pool?.hosts ?? {})]) delete level?.protect;
  }
}
