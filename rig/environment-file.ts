import { writeFileSync } from "node:fs";
import * as v from "valibot";
import { type SchemaOptions, stringify, type ToStringOptions } from "yaml";
import type { Cluster } from "../model/cluster";
import { readText, SourceDocument } from "../model/document";
import { sourceOf } from "../model/project";
import { Reader } from "../model/reader";
import { Report } from "../model/report";
import { requireCluster } from "../profiles/environments";
import { patchYaml } from "./yaml-patch";

/** A file's content as plain data. Tests also write what the schema would refuse, so it is untyped. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type FileSettings = Record<string, any>;

/** The rig's own copy of an environment file. */
export class EnvironmentFile {
  constructor(readonly path: string) {}

  read(): FileSettings {
    return readSettings(this.path);
  }

  write(content: FileSettings | string): void {
    // Quoted, so that no text is read back as a number or a flag.
    const options = { defaultStringType: "QUOTE_DOUBLE", customTags: ["binary"] } satisfies ToStringOptions &
      SchemaOptions;
    writeFileSync(this.path, typeof content === "string" ? content : stringify(content, options));
  }

  /** Rewrites only the settings that change, and leaves the rest as it was typed. */
  amend(change: (settings: FileSettings) => void): void {
    const changed = this.read();
    change(changed);
    this.write(patchYaml(readText(this.path), this.read(), changed));
  }

  cluster(): Cluster {
    return requireCluster(sourceOf(this.path));
  }
}

/** Read by Muster's own rules for YAML, so that the copy means what the original does. */
export function readSettings(path: string): FileSettings {
  const document = new SourceDocument(readText(path));
  return new Reader(document, new Report(path)).read(v.unknown(), document.root) as FileSettings;
}

/** The top of a file, each pool and each host. */
export function levelsOf(settings: FileSettings): FileSettings[] {
  const pools = Object.values<FileSettings | null>(settings.pools ?? {});
  const hosts = pools.flatMap((pool) => Object.values<FileSettings | null>(pool?.hosts ?? {}));
  return [settings, ...pools, ...hosts].filter((level) => level !== null);
}

/** Says, at every level that could say otherwise, that anything may be deleted. */
export function liftProtection(settings: FileSettings): void {
  for (const level of levelsOf(settings)) delete level.protect;
  settings.protect = false;
}
