import * as v from "valibot";
import { isMap, isScalar, isSeq, type Node, type Scalar, type YAMLMap } from "yaml";
import { noBreakSpaceRemedy, tooDeep, tooMuch, Unreadable, type SourceDocument } from "./document";
import type { Layer } from "./layers";
import { limits } from "./limits";
import { pastedTextFault } from "./pasted-text";
import { didYouMean, suggestion, type Path, type Report } from "./report";
import { declarationOf, shapeOf, type Level, type Schema, type Shape } from "./setting";
import { freeText, unfilled } from "./values";

const levelWords: Record<Level, string> = { top: "at the top", pool: "on a pool", host: "under a pool's hosts" };
/** The schema library drops these keys without a word. */
const reservedKeys = ["__proto__", "prototype", "constructor"];

function levelOf(path: Path): Level {
  if (path[0] !== "pools") return "top";
  return path[2] === "hosts" ? "host" : "pool";
}

function wanted(shape: Shape): string {
  if (shape.type === "union") return [...new Set(shape.options.map((option) => wanted(shapeOf(option))))].join(" or ");
  if (shape.type === "literal") return String(shape.literal);
  if (shape.type === "picklist") return shape.options.join(" or ");
  const mapping = 'a mapping of "key: value" lines';
  const words = {
    object: mapping,
    record: mapping,
    array: "a list",
    boolean: "true or false",
    number: "a number, such as 3",
  };
  return { ...words, string: "text, in quotes if it holds : [ or {", unknown: "a value" }[shape.type];
}

/** The text as typed, so that `1.10` and `no` survive where text is wanted. */
function textOf(node: Scalar): string {
  return node.source ?? String(node.value);
}

/** What the scalar means where this shape is wanted, whatever YAML took it for. */
function scalarAs(shape: Shape, node: Scalar): unknown {
  const text = textOf(node);
  switch (shape.type) {
    case "string":
      return text;
    case "number":
      return /^[-+]?\d+(?:_\d{3})*(?:\.\d+)?$/.test(text.trim()) ? Number(text.replaceAll("_", "")) : undefined;
    case "boolean":
      return /^(?:true|false|yes|no|on|off)$/i.test(text.trim()) ? /^(?:true|yes|on)$/i.test(text.trim()) : undefined;
    case "picklist":
      return shape.options.find((option) => String(option) === text);
    case "literal":
      return String(shape.literal) === text ? shape.literal : undefined;
    default:
      return undefined;
  }
}

function fits(schema: Schema, node: Node): boolean {
  const shape = shapeOf(schema);
  if (shape.type === "array") return !isMap(node);
  if (shape.type === "object" || shape.type === "record") return isMap(node);
  return isScalar(node) && scalarAs(shape, node) !== undefined;
}

function isBlank(node: Node | undefined): boolean {
  return !node || (isScalar(node) && node.value === null);
}

function isFreeText(schema: Schema): boolean {
  return shapeOf(schema) === shapeOf(freeText);
}

function takesMapping(schema: Schema): boolean {
  const shape = shapeOf(schema);
  return shape.type === "union" ? shape.options.some(takesMapping) : shape.type === "object" || shape.type === "record";
}

/** Turns a document into plain values of the schema's types. A faulty value is reported and left out. */
export class Reader {
  private values = 0;
  private characters = 0;

  constructor(
    private readonly document: SourceDocument,
    private readonly report: Report,
  ) {}

  read(schema: Schema, written: unknown, path: Path = []): unknown {
    const node = this.enter(written, path.length);
    const shape = shapeOf(schema);
    if (shape.type === "unknown") return this.readFree(node, path);
    if (!node || isBlank(node)) return undefined;
    if (isScalar(node) && node.value === unfilled) {
      this.reject(
        path,
        node,
        `is still to be filled in. Replace ${unfilled} with ${node.comment?.trim() || "a value"}.`,
      );
      return undefined;
    }
    if (shape.type === "union") {
      const option = shape.options.find((candidate) => fits(candidate, node));
      if (!option && this.isPasted(node, path, false)) return undefined;
      return option ? this.read(option, node, path) : this.mismatch(shape, node, path);
    }
    if (shape.type !== "array" && this.isPasted(node, path, isFreeText(schema))) return undefined;
    if (!fits(schema, node) && shape.type !== "array") return this.mismatch(shape, node, path);
    if (shape.type === "object") return this.readObject(shape.entries, node as YAMLMap, path);
    if (shape.type === "record") return this.readRecord(shape.key, shape.value, node as YAMLMap, path);
    if (shape.type !== "array") return this.validated(schema, scalarAs(shape, node as Scalar), node, path);

    const nodes = isSeq(node) ? node.items : [node];
    const items = nodes.map((item, index) => this.readItem(shape.item, item, [...path, index]));
    const good = items.filter((item) => item !== undefined);
    return good.length === 0 && items.length > 0 ? undefined : this.validated(schema, good, node, path);
  }

  /** A mapping's entries by key, with `<<` merged in and repeated keys reported. */
  entriesOf(map: YAMLMap, path: Path, depth: number = path.length): Map<string, { key: Node; value: unknown }> {
    const own = new Map<string, { key: Node; value: unknown }>();
    const merged: YAMLMap[] = [];
    for (const pair of map.items) {
      const key = this.enter(pair.key, depth);
      if (!isScalar(key)) {
        this.reject(path, key ?? map, "a key must be plain text. Put text that starts with {{ or [ in quotes.");
        continue;
      }
      const name = textOf(key);
      const first = own.get(name);
      if (name === "<<" && key.type === "PLAIN") {
        const source = this.document.resolve(pair.value);
        const sources = isSeq(source) ? source.items.map((item) => this.enter(item, depth)) : [source];
        if (sources.every(isMap)) merged.push(...(sources as YAMLMap[]));
        else this.reject([...path, name], key, "can merge only mappings. Write an alias of one.");
      } else if (first) {
        const { line } = this.document.positionOf(first.key);
        this.reject([...path, name], key, `is already set on line ${line}. Keep one of the two.`);
      } else own.set(name, { key, value: pair.value });
    }
    for (const [name, entry] of merged.flatMap((source) => [...this.entriesOf(source, path, depth + 1)])) {
      if (!own.has(name)) own.set(name, entry);
    }
    return own;
  }

  /** A list's item is never completed by another level, so it must be whole. */
  private readItem(schema: Schema, node: unknown, path: Path): unknown {
    this.report.place(path, this.document.positionOf(node));
    if (isBlank(this.document.resolve(node))) return this.rejectBlank(schema, node, path);
    const item = this.read(schema, node, path);
    return typeof item === "object" ? this.validated(schema, item, node, path) : item;
  }

  private readObject(schemas: Readonly<Record<string, Schema>>, map: YAMLMap, path: Path): Layer {
    const object: Record<string, unknown> = {};
    const level = levelOf(path);
    const standsHere = (schema: Schema): boolean => declarationOf(schema)?.levels.includes(level) ?? true;
    for (const [name, { key, value }] of this.entriesOf(map, path)) {
      const place = [...path, name];
      const schema = Object.hasOwn(schemas, name) ? schemas[name] : undefined;
      if (schema && standsHere(schema)) {
        this.report.place(place, this.document.positionOf(key));
        const isWritten = !isBlank(this.document.resolve(value));
        const read = isWritten ? this.read(schema, value, place) : this.readBlank(schema, key, place);
        if (read !== undefined) object[name] = read;
      } else if (schema) {
        const allowed = declarationOf(schema)?.levels.map((each) => levelWords[each]);
        this.reject(place, key, `cannot stand ${levelWords[level]}. Put it ${allowed?.join(" or ")}.`);
      } else if (path.length > 0 || !/^(?:\$schema$|x-)/.test(name)) {
        const known = Object.entries(schemas).flatMap(([other, each]) => (standsHere(each) ? [other] : []));
        const pasted = pastedTextFault(name, false);
        const remedy = name.includes("\u00a0") ? noBreakSpaceRemedy : pasted ? `It ${pasted}` : didYouMean(name, known);
        const meant = [...path, suggestion(name, known) ?? name];
        this.report.reject(place, this.document.positionOf(key), `unknown setting. ${remedy}`, meant);
      }
    }
    return object;
  }

  /**
   * A heading may stay while all below it is commented out. Any other blank is a slip, and the default in its place
   * could shrink a pool, rebuild a host or open a port.
   */
  private readBlank(schema: Schema, key: Node, path: Path): Layer | undefined {
    const shape = shapeOf(schema);
    if (shape.type === "object" || shape.type === "record") return {};
    return shape.type === "array" && takesMapping(shape.item) ? undefined : this.rejectBlank(schema, key, path);
  }

  private rejectBlank(schema: Schema, node: unknown, path: Path): undefined {
    const shape = shapeOf(schema);
    this.reject(path, node, `has no value. Write ${shape.type === "string" ? "one" : wanted(shape)}, or remove it.`);
    return undefined;
  }

  private isPasted(node: Node, path: Path, isProse: boolean): boolean {
    const fault = isScalar(node) && node.type === "PLAIN" ? pastedTextFault(textOf(node), isProse) : undefined;
    if (fault) this.reject(path, node, fault);
    return fault !== undefined;
  }

  private readRecord(keySchema: Schema, valueSchema: Schema, map: YAMLMap, path: Path): Layer {
    const record: Record<string, unknown> = {};
    const { type } = shapeOf(valueSchema);
    // A name with nothing after it still declares its pool, disk or tag.
    const mayBeBlank = isFreeText(valueSchema) || type === "unknown" || takesMapping(valueSchema);
    for (const [written, { key, value }] of this.entriesOf(map, path)) {
      const name = this.read(keySchema, key, [...path, written]) as string | number | undefined;
      if (name === undefined) continue;
      const place = [...path, String(name)];
      if (reservedKeys.includes(written)) this.reject(place, key, "is a reserved name. Choose another.");
      else if (Object.hasOwn(record, name)) this.reject(place, key, "is set twice. Keep one of the two.");
      else if (!mayBeBlank && isBlank(this.document.resolve(value))) this.rejectBlank(valueSchema, key, place);
      else {
        this.report.place(place, this.document.positionOf(key));
        const read = this.read(valueSchema, value, place);
        record[name] = read === undefined ? (type === "string" ? "" : {}) : read;
      }
    }
    return record;
  }

  private readFree(node: Node | undefined, path: Path): unknown {
    const below = (child: unknown, key: string | number): unknown =>
      this.readFree(this.enter(child, path.length), [...path, key]);
    if (node?.tag && /:(?:omap|pairs|set)$/.test(node.tag)) {
      this.reject(path, node, "has a tag that cannot be passed on. Write a plain list or mapping.");
    }
    if (isSeq(node)) return node.items.map(below);
    if (isMap(node)) {
      return Object.fromEntries([...this.entriesOf(node, path)].map(([key, { value }]) => [key, below(value, key)]));
    }
    if (!isScalar(node) || node.value === null) return null;
    if (ArrayBuffer.isView(node.value)) return node.value;
    this.isPasted(node, path, true);
    const isExact = typeof node.value === "boolean" ? textOf(node).length > 1 : isExactNumber(node);
    return isExact ? node.value : textOf(node);
  }

  private validated(schema: Schema, value: unknown, node: unknown, path: Path): unknown {
    const { issues = [] } = v.safeParse(schema, value, { abortPipeEarly: true });
    for (const issue of issues) {
      const place = [...path, ...(issue.path ?? []).map(({ key }) => key as string)];
      this.reject(place, node, issue.input === undefined ? "is missing. Add it." : issue.message);
    }
    return issues.length === 0 ? value : undefined;
  }

  private mismatch(shape: Shape, node: Node, path: Path): undefined {
    const found = isScalar(node) ? JSON.stringify(textOf(node).slice(0, 60)) : isMap(node) ? "a mapping" : "a list";
    const isChoice = shape.type === "picklist" && isScalar(node);
    const remedy = isChoice ? didYouMean(textOf(node), shape.options.map(String)) : `Write ${wanted(shape)}.`;
    this.reject(path, node, `${found} is not valid here. ${remedy}`);
    return undefined;
  }

  private reject(path: Path, node: unknown, message: string): void {
    this.report.reject(path, this.document.positionOf(node), message);
  }

  /** Follows an alias, and counts what it stands for against the limits. */
  private enter(written: unknown, depth: number): Node | undefined {
    const node = this.document.resolve(written);
    this.values += 1;
    this.characters += isScalar(node) ? textOf(node).length : 0;
    if (depth > limits.nesting) throw new Unreadable(tooDeep, this.document.positionOf(written));
    if (this.values > limits.values || this.characters > limits.characters) {
      throw new Unreadable(tooMuch, this.document.positionOf(written));
    }
    return node;
  }
}

/** A number that would lose digits, such as the version 1.10, the code 089 or a long id, stays the text that was typed. */
function isExactNumber(node: Scalar): boolean {
  return Number.isSafeInteger(node.value)
    ? /^[-+]?(?:0x[\da-f_]+|0b[01_]+|0[0-7_]*|[1-9][\d_]*)$/i.test(textOf(node))
    : String(node.value) === textOf(node) && typeof node.value === "number";
}
