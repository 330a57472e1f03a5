// Changes single settings in a YAML text. The rest keeps its comments, tags and spelling, so a user's own edit applies.
import { isDeepStrictEqual } from "node:util";
import { isMap, type ParsedNode, parseDocument, type YAMLMap } from "yaml";

type Mapping = Readonly<Record<string, unknown>>;
type Splice = readonly [from: number, to: number, text: string];

function isMapping(value: unknown): value is Mapping {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function nameOf({ key }: YAMLMap.Parsed["items"][number]): string {
  return String(key);
}

/** A key that comes from a merge (`<<`) cannot be taken away where it is used. */
function canPatch(node: ParsedNode | null, before: Mapping, after: Mapping): node is YAMLMap.Parsed {
  if (!isMap(node) || node.items.length === 0) return false;
  const own = node.items.map(nameOf);
  return Object.keys(before).every((name) => after[name] !== undefined || own.includes(name));
}

function splices(text: string, map: YAMLMap.Parsed, before: Mapping, after: Mapping): Splice[] {
  const entry = (name: string, anchor?: string): string =>
    `${name}: ${anchor ? `&${anchor} ` : ""}${JSON.stringify(after[name])}`;
  const isChanged = (name: string): boolean => !isDeepStrictEqual(before[name], after[name]);
  const own = map.items.map(nameOf);
  const start = map.items[0]?.key.range[0] ?? 0;
  const separator = map.flow ? ", " : `\n${" ".repeat(start - text.lastIndexOf("\n", start) - 1)}`;
  const added = Object.keys(after).filter((name) => isChanged(name) && !own.includes(name));

  const changed = map.items.flatMap((pair, index): Splice[] => {
    const { key, value } = pair;
    const name = nameOf(pair);
    if (!isChanged(name)) return [];
    const [from, old, wanted] = [key.range[0], before[name], after[name]];
    const to = text.slice(0, (value ?? key).range[1]).trimEnd().length;
    if (wanted === undefined) return [[from, map.items[index + 1]?.key.range[0] ?? to, ""]];
    if (isMapping(old) && isMapping(wanted) && canPatch(value, old, wanted)) return splices(text, value, old, wanted);
    return [[from, to, entry(name, value?.anchor)]];
  });
  return [[start, start, added.map((name) => entry(name) + separator).join("")], ...changed];
}

/** `before` is what `text` means, and `after` what it shall mean. */
export function patchYaml(text: string, before: Mapping, after: Mapping): string {
  const top = parseDocument(text, { schema: "failsafe" }).contents as YAMLMap.Parsed;
  return splices(text, top, before, after).reduceRight(
    (patched, [from, to, replacement]) => patched.slice(0, from) + replacement + patched.slice(to),
    text,
  );
}
