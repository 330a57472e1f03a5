// Reads and edits muchos.props as Python's ConfigParser sees it. INI libraries rewrite a file whole,
// and this one belongs to the user: every line that is not edited must stay as it is.
import { UserError } from "../../model/report";

interface Line {
  /** With its line break. */
  readonly text: string;
  readonly kind: "comment" | "header" | "entry" | "continuation";
  readonly section: string;
  /** Of the entry that the line starts or continues. */
  readonly key?: string;
  readonly value?: string;
}

export interface Property {
  readonly section: string;
  readonly key: string;
  /** One character for each byte. */
  value: string;
  readonly line: number;
}

/** Start, key, value and end. Key and value end in a character that is no blank, or a long run of blanks takes cubic time. */
const entryPattern =
  /^([ \t]*(?![ \t])((?:[^=:]*[^=: \t])?)[ \t]*[=:][ \t]*(?![ \t]))((?:.*[^ \t\r\n])?)([ \t]*(?:\r\n|\r|\n)?)$/;
/** The three bytes of a UTF-8 byte order mark, since the text holds one character for each byte. */
const byteOrderMark = /^\xef\xbb\xbf/;

function indentOf(text: string): string {
  return /^[ \t]*/.exec(text)?.[0] ?? "";
}

/** `file` is for messages, which never repeat a line: it may hold a password. */
export class PropertiesFile {
  private lines: Line[] = [];
  private readonly lineBreak: string;

  constructor(
    private readonly file: string,
    content: Buffer,
  ) {
    // Latin-1 maps bytes to characters one to one, so any encoding that extends ASCII comes back unharmed.
    const text = content.toString("latin1");
    this.lineBreak = /\r\n|\r|\n/.exec(text)?.[0] ?? "\n";
    if (text.includes("\0")) throw new UserError(`${file} is not text that Muchos can read. Save it as UTF-8.`);
    this.parse(text.match(/[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+/g) ?? []);
  }

  get content(): Buffer {
    return Buffer.from(this.lines.map(({ text }) => text).join(""), "latin1");
  }

  get sections(): string[] {
    return this.lines.filter(({ kind }) => kind === "header").map(({ section }) => section);
  }

  entries(section: string): Map<string, string> {
    const entries = this.lines.filter((line) => line.kind === "entry" && line.section === section);
    return new Map(entries.map(({ key = "", value = "" }) => [key, value]));
  }

  /** Every entry with its line's number, and with its continuation lines joined to its value. */
  list(): Property[] {
    const properties: Property[] = [];
    for (const [index, { kind, section, key = "", value = "", text }] of this.lines.entries()) {
      const last = properties.at(-1);
      if (kind === "entry") properties.push({ section, key, value, line: index + 1 });
      else if (kind === "continuation" && last) last.value += `\n${text.trim()}`;
    }
    return properties;
  }

  /** Changes only the value of an entry that is there, and otherwise adds one below the section's header. */
  set(section: string, key: string, value: string): void {
    // Muchos reads the file twice: once it ignores case and refuses a repeated key, and once it needs this spelling.
    const isOld = (line: Line): boolean => line.section === section && line.key?.toLowerCase() === key;
    const old = this.lines.find(isOld);
    if (!old) return this.insert(this.headerOf(section) + 1, section, [[key, value]]);
    const text = old.text.replace(
      entryPattern,
      (_, start: string, written: string, _value, end: string) => start.replace(written, key) + value + end,
    );
    this.lines = this.lines.flatMap((line) => (line === old ? { ...old, text, key, value } : isOld(line) ? [] : line));
  }

  /** Replaces a section's entries where the first of them stood. Its comments and blank lines stay. */
  replaceEntries(section: string, entries: Iterable<[string, string]>): void {
    const header = this.headerOf(section);
    const isOld = (line: Line): boolean => line.section === section && line.key !== undefined;
    const first = this.lines.findIndex(isOld);
    this.lines = this.lines.filter((line) => !isOld(line));
    this.insert(first >= 0 ? first : header + 1, section, [...entries]);
  }

  private parse(texts: readonly string[]): void {
    let section: string | undefined;
    let open: Line | undefined;
    const seen = new Set<string>();
    for (const [index, text] of texts.entries()) {
      const fail = (fault: string): never => {
        throw new UserError(`${this.file}:${index + 1} ${fault}. Muchos cannot read it either; mend it first.`);
      };
      const bare = (index === 0 ? text.replace(byteOrderMark, "") : text).trim();
      const header = /^\[(.+)\]/.exec(bare)?.[1];
      if (bare === "" || /^[#;]/.test(bare)) {
        this.lines.push({ text, kind: "comment", section: section ?? "" });
      } else if (open && indentOf(text).length > indentOf(open.text).length) {
        this.lines.push({ ...open, text, kind: "continuation" });
      } else if (header !== undefined) {
        if (header !== "DEFAULT" && seen.has(header)) fail(`repeats the section [${header}]`);
        seen.add(header);
        [section, open] = [header, undefined];
        this.lines.push({ text, kind: "header", section });
      } else {
        const [, , key, value] = entryPattern.exec(text) ?? fail('is neither a [section] nor "key = value"');
        open = { text, kind: "entry", section: section ?? fail("comes before any [section]"), key, value };
        this.lines.push(open);
      }
    }
  }

  /** The header's index. A section that is missing is added at the end. */
  private headerOf(section: string): number {
    if (!this.sections.includes(section)) {
      this.splice(this.lines.length, [{ text: `[${section}]${this.lineBreak}`, kind: "header", section }]);
    }
    return this.lines.findIndex((line) => line.kind === "header" && line.section === section);
  }

  private insert(index: number, section: string, entries: readonly [string, string][]): void {
    // A line that is indented further than an entry would be read as part of its value.
    const indent = indentOf(this.lines.slice(index).find(({ kind }) => kind !== "comment")?.text ?? "");
    const toLine = ([key, value]: [string, string]): Line => {
      return { text: `${indent}${key} = ${value}${this.lineBreak}`, kind: "entry", section, key, value };
    };
    this.splice(index, entries.map(toLine));
  }

  private splice(index: number, lines: readonly Line[]): void {
    const previous = this.lines[index - 1];
    if (previous && !/[\r\n]$/.test(previous.text))
      this.lines[index - 1] = { ...previous, text: previous.text + this.lineBreak };
    this.lines.splice(index, 0, ...lines);
  }
}
