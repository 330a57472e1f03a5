// The settings of an original, whatever their format, and the record of which ones were used.
import * as v from "valibot";
import { UserError } from "../../model/report";
import { operatorPath } from "../../model/values";
import { Blank } from "./output";

export interface Place {
  readonly file: string;
  readonly line: number;
}

/** A value that only running the original would give, such as a command's output or a vault's content. */
export class Computed {
  constructor(readonly by: string) {}
}

/** Text with references to other settings, which are looked up only if the text is used. */
export class Template {
  constructor(readonly expand: (entry: Entry) => string | Computed) {}
}

export type Content = string | Computed | Template | Entry[] | Map<string, Entry> | undefined;

/** Keys are printed, so they must not be able to start a line or steer a terminal. */
function printable(key: string): string {
  return key.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, "?").slice(0, 200);
}

export function faultAt({ file, line }: Place, message: string): UserError {
  return new UserError(`${file}:${line} ${message}`);
}

export function isSecretName(name: string): boolean {
  return /pass(?:word|wd|phrase)?(?:$|_)|secret(?!s_(?:namespace|keypair_name))|token|credential|(?:encrypt|access|api|keypair|private)_key$/i.test(
    name,
  );
}

/** One key of an original. A key that is absent or empty is an entry too, and reads as undefined. */
export class Entry {
  parent: Entry | undefined;
  private used = false;
  private isMarked = false;
  private reason: string | undefined;

  constructor(
    readonly name: string,
    readonly place: Place,
    private readonly content: Content,
  ) {
    for (const child of this.children) child.parent ??= this;
  }

  get path(): string {
    return this.parent?.parent ? `${this.parent.path}.${printable(this.name)}` : printable(this.name);
  }

  get isSet(): boolean {
    return this.content !== undefined && this.content !== "";
  }

  get isList(): boolean {
    return Array.isArray(this.content);
  }

  get isMapping(): boolean {
    return this.content instanceof Map;
  }

  /** Whether the converter asked for this value, or for one below it. */
  get wasRead(): boolean {
    return this.used || this.isMarked || this.children.some((child) => child.wasRead);
  }

  private get children(): Entry[] {
    return this.content instanceof Map || Array.isArray(this.content) ? [...this.content.values()] : [];
  }

  get(name: string): Entry {
    return this.mapping().get(name) ?? Object.assign(new Entry(name, this.place, undefined), { parent: this });
  }

  entries(): Entry[] {
    return [...this.mapping().values()];
  }

  /** A list's items. A lone value counts as a list of one. */
  items(): Entry[] {
    if (Array.isArray(this.content)) return this.content;
    return this.isSet ? [this] : [];
  }

  /** The value without counting it as carried over: for choices, and for references from other values. */
  peek(): string | Computed | undefined {
    const { content } = this;
    if (content instanceof Map || Array.isArray(content))
      throw this.fault("must be a single value, not a list or a mapping.");
    const value = content instanceof Template ? content.expand(this) : content;
    return typeof value === "string" ? value.trim() || undefined : value;
  }

  text(): string | Blank | undefined {
    const value = this.peek();
    if (value instanceof Computed) return this.blank(`its value comes from ${value.by}`, `the value of ${this.path}`);
    this.used = value !== undefined;
    return value;
  }

  /** For a value that decides the file's shape, and so cannot be left to fill in. */
  knownText(): string | undefined {
    const value = this.peek();
    if (value instanceof Computed)
      throw this.fault(`comes from ${value.by}. Write its value out in a copy of this file.`);
    this.used = value !== undefined;
    return value;
  }

  integer(): number | Blank | undefined {
    return this.peek() instanceof Computed ? (this.text() as Blank) : this.knownInteger();
  }

  knownInteger(): number | undefined {
    const text = this.knownText();
    if (text === undefined) return undefined;
    if (!/^\+?\d{1,9}(?:\.0+)?$/.test(text)) throw this.fault("must be a whole number, such as 3.");
    return Number(text);
  }

  flag(): boolean | undefined {
    const text = this.knownText();
    if (text === undefined) return undefined;
    if (!/^(?:true|yes|on|y|t|1|false|no|off|n|f|0)$/i.test(text)) throw this.fault("must be true or false.");
    return /^(?:[ty1]|on)/i.test(text);
  }

  texts(): (string | Blank)[] {
    return this.items().flatMap((item) => item.text() ?? []);
  }

  /** A URL is not copied if it may hold a password or a signed token. */
  url(): string | Blank | undefined {
    const value = this.peek();
    if (typeof value !== "string" || !/^[^/]*\/\/[^/]*@|\?/.test(value)) return this.text();
    return this.blank("the URL may hold a secret", `the URL in ${this.path}, without its credentials`);
  }

  /** A path on the operator's machine. A relative one would mean another file in the new project. */
  operatorPath(): string | Blank | undefined {
    const value = this.peek();
    if (typeof value !== "string" || v.is(operatorPath, value)) return this.text();
    return this.blank("its path is not absolute", `the path in ${this.path}, starting with ~/ or /`);
  }

  /** Leaves the value for the user to fill in. */
  blank(reason: string, wanted: string): Blank {
    [this.used, this.isMarked] = [false, true];
    this.skip(`${reason}, so it is marked for you to fill in`);
    return new Blank(wanted);
  }

  /** Counts a key as carried over although its value was not read, such as a host with no variables. */
  use(): void {
    this.used = true;
  }

  /** Gives the reason why this key, and all below it, is not carried over. */
  skip(reason: string): void {
    this.reason ??= reason;
  }

  fault(message: string): UserError {
    return faultAt(this.place, this.parent ? `${this.path}: ${message}` : message);
  }

  /** A line for each key that was not carried over. It never holds a value, which may be a secret. */
  leftBehind(inherited?: string): string[] {
    const reason = this.reason ?? inherited;
    const hasKeysBelow = this.isMapping || this.children.some((child) => child.isMapping || child.used);
    if (!this.parent || (hasKeysBelow && this.children.length > 0))
      return this.children.flatMap((child) => child.leftBehind(reason));
    if (this.used) return [];
    const why = !this.isSet
      ? "it is empty"
      : isSecretName(this.name)
        ? "a secret is never copied"
        : (reason ?? "Muster has no such setting");
    return [`${this.place.file}:${this.place.line} ${this.path}: ${why}.`];
  }

  private mapping(): Map<string, Entry> {
    if (this.content instanceof Map) return this.content;
    if (!this.isSet) return new Map();
    throw this.fault('must be a mapping of "key: value" lines.');
  }
}

/** Mappings that are read as one, such as several files, or a host's variables and its group's. The first wins. */
export class Scopes {
  constructor(readonly mappings: readonly Entry[]) {}

  /** The nearest value of a key, which may have several spellings. */
  get(name: string, ...otherSpellings: readonly string[]): Entry {
    const found = this.mappings.flatMap((mapping) => [name, ...otherSpellings].map((each) => mapping.get(each)));
    const [nearest = found[0], ...hidden] = found.filter((entry) => entry.isSet);
    if (!nearest) throw new Error(`There is no mapping in which to look for ${name}.`);
    for (const entry of hidden) entry.skip(`the value at ${nearest.place.file}:${nearest.place.line} wins over it`);
    return nearest;
  }

  /** Gives one reason for several keys that are not carried over. */
  skip(reason: string, ...names: readonly string[]): void {
    for (const mapping of this.mappings) for (const name of names) mapping.get(name).skip(reason);
  }
}
