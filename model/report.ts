import { closest, distance } from "fastest-levenshtein";

export type Path = readonly (string | number)[];

export interface Position {
  readonly line: number;
  readonly column: number;
}

interface Place extends Position {
  readonly file: string;
  /** The dotted setting; empty for the whole file. */
  readonly setting: string;
}

export interface Fault extends Place {
  readonly severity: "error" | "warning";
  readonly message: string;
}

/** Something outside the file that only one environment may manage, such as a state or an adopted machine. */
export interface Claim extends Place {
  /** Equal for every spelling of one thing. */
  readonly key: string;
  /** Follows the name of the other file. */
  readonly whenShared: string;
}

export function formatFault({ file, line, column, severity, setting, message }: Fault): string {
  return `${file}:${line}:${column} ${severity === "warning" ? "warning: " : ""}${setting ? `${setting}: ` : ""}${message}`;
}

/** A fault whose message is all that the user needs; no stack trace is shown with it. */
export class UserError extends Error {
  override name = "UserError";
}

export function suggestion(word: string, known: readonly string[]): string | undefined {
  if (known.length === 0 || word.length > 100) return undefined;
  const lowered = known.map((name) => name.toLowerCase());
  const best = closest(word.toLowerCase(), lowered);
  return distance(word.toLowerCase(), best) <= Math.max(2, word.length / 3) ? known[lowered.indexOf(best)] : undefined;
}

/** The remedy for a word that is not among the known ones. */
export function didYouMean(word: string, known: readonly string[]): string {
  const best = suggestion(word, known);
  if (best !== undefined) return `Did you mean "${best}"?`;
  return known.length > 0 ? `Choose from: ${known.join(", ")}.` : "Remove it.";
}

/** A cluster, a pool or a host. */
export type Subject =
  | { readonly pools: unknown }
  | { readonly name: string; readonly hosts: unknown }
  | { readonly number: number; readonly pool: { readonly name: string } };

/** The levels of the file from which a subject takes its settings, nearest first. */
function levelsOf(subject: Subject): Path[] {
  if ("pools" in subject) return [[]];
  if ("hosts" in subject) return [["pools", subject.name], []];
  return [["pools", subject.pool.name, "hosts", subject.number], ["pools", subject.pool.name], []];
}

/** Collects one file's faults, each at the place where the user wrote the setting. */
export class Report {
  private readonly found = new Map<string, Fault>();
  private readonly positions = new Map<string, Position>();
  private readonly unreadable = new Set<string>();
  readonly reminders: Fault[] = [];
  readonly claims: Claim[] = [];

  constructor(readonly file: string) {}

  get faults(): Fault[] {
    return [...this.found.values()].sort((a, b) => a.line - b.line || a.column - b.column);
  }

  get failed(): boolean {
    return [...this.found.values()].some(({ severity }) => severity === "error");
  }

  /** `setting` is dotted and relative to the subject; empty names the subject itself. */
  error(subject: Subject, setting: string, message: string): void {
    this.about(subject, setting, message, "error");
  }

  warn(subject: Subject, setting: string, message: string): void {
    this.about(subject, setting, message, "warning");
  }

  /** A warning that holds for every example as it ships, so that only `muster check` prints it. */
  remind(subject: Subject, setting: string, message: string): void {
    const place = this.locate(subject, setting);
    if (place) this.reminders.push({ ...place, severity: "warning", message });
  }

  claim(subject: Subject, setting: string, key: string, whenShared: string): void {
    const place = this.locate(subject, setting);
    if (place) this.claims.push({ ...place, key, whenShared });
  }

  /** Records where a setting stands in the file. */
  place(path: Path, position: Position): void {
    this.positions.set(path.join("."), position);
  }

  /** Reports a value that could not be read. Later checks keep quiet about its absence. */
  reject(path: Path, position: Position, message: string, meant: Path = path): void {
    this.add({ ...position, file: this.file, severity: "error", setting: path.join("."), message });
    this.unreadable.add(meant.join("."));
    const firstIndex = meant.findIndex((key) => typeof key === "number");
    if (firstIndex >= 0) this.unreadable.add(meant.slice(0, firstIndex).join("."));
  }

  private about(subject: Subject, setting: string, message: string, severity: Fault["severity"]): void {
    const place = this.locate(subject, setting);
    if (place) this.add({ ...place, severity, message });
  }

  /** Undefined for a setting that could not be read. */
  private locate(subject: Subject, setting: string): Place | undefined {
    const levels = levelsOf(subject);
    const paths = levels.map((level) => [...level, ...(setting ? setting.split(".") : [])]);
    if (paths.some((path) => path.some((_, end) => this.unreadable.has(path.slice(0, end + 1).join(".")))))
      return undefined;
    const isWritten = (path: Path): boolean => this.positions.has(path.join("."));
    const path = paths.find(isWritten) ?? paths[Math.max(0, levels.findIndex(isWritten))] ?? [];
    const enclosing = path.map((_, cut) => path.slice(0, path.length - cut)).find(isWritten) ?? [];
    const position = this.positions.get(enclosing.join(".")) ?? { line: 1, column: 1 };
    return { ...position, file: this.file, setting: path.join(".") };
  }

  private add(fault: Fault): void {
    // A pool's hosts share one line, so messages that differ only in a number are the same fault.
    const key = `${fault.line}:${fault.column}:${fault.setting}:${fault.message.replace(/\d+/g, "")}`;
    if (!this.found.has(key)) this.found.set(key, fault);
  }
}
