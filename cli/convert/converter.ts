import type { Entry } from "./entry";
import type { DraftMapping } from "./output";

/** At least one file, the strongest first: that is the last on the command line. */
export type Files = readonly [Entry, ...Entry[]];

/** Turns the settings of one original into an environment file. */
export interface Converter {
  /** What the reader of the new file should know first. */
  readonly heading: readonly string[];
  read(file: string, text: string): Entry | Promise<Entry>;
  convert(files: Files): DraftMapping;
}

export function isYamlFile(file: string): boolean {
  return /\.(?:ya?ml|json)(?:\.example|\.sample)?$/i.test(file);
}
