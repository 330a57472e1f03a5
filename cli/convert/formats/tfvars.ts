import { tooDeep } from "../../../model/document";
import { limits } from "../../../model/limits";
import { Computed, Entry, faultAt, type Content, type Place } from "../entry";
import { lineFinder } from "./lines";

/** The parser gives back an expression, such as a word without quotes, as `${...}`, and a literal one as `$${...}`. */
function textContent(text: string): Content {
  if (/(?<!\$)\$\{|(?<!%)%\{/.test(text)) return new Computed("an expression (text needs double quotes)");
  return text.replace(/\$(\$\{)|%(%\{)/g, "$1$2");
}

function toEntry(name: string, place: Place, value: unknown, depth: number): Entry {
  if (depth > limits.nesting) throw faultAt(place, tooDeep);
  if (typeof value !== "object") return new Entry(name, place, textContent(String(value)));
  if (value === null) return new Entry(name, place, undefined);
  const children = Object.entries(value).map(([key, child]) => toEntry(key, place, child, depth + 1));
  return new Entry(
    name,
    place,
    Array.isArray(value) ? children : new Map(children.map((child) => [child.name, child])),
  );
}

export async function readTfvars(file: string, text: string): Promise<Entry> {
  // Loading it starts a WebAssembly runtime, which the other formats need not wait for.
  const { parse } = await import("@cdktf/hcl2json");
  const values = await parse("tfvars", text).catch((error: Error) => {
    if (error.name === "RangeError") throw error;
    const [, line = "1", first = "it is not valid HCL."] =
      /tfvars:(\d+),[\d,-]+: (.*?)(?:(?<=[.?]) tfvars:\d|\]$)/s.exec(error.message) ?? [];
    throw faultAt({ file, line: Number(line) }, first.replace(/ at tfvars:(\d+)[\d,-]+/, " on line $1"));
  });
  // The parser keeps no positions, so each name is looked up in the text.
  const lineOf = lineFinder(text);
  const offsets = new Map(
    [...text.matchAll(/^[ \t]*([\w-]+)[ \t]*[={]/gm)].reverse().map(({ 1: name, index }) => [name, index]),
  );
  const entries = Object.entries(values).map(([name, value]) =>
    toEntry(name, { file, line: lineOf(offsets.get(name) ?? 0) }, value, 0),
  );
  entries.sort((a, b) => a.place.line - b.place.line);
  return new Entry("", { file, line: 1 }, new Map(entries.map((entry) => [entry.name, entry])));
}
