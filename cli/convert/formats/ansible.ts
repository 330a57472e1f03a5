// Ansible's YAML: variable files and inventories.
import { isMap, isScalar, isSeq, type Node, type ScalarTag, type YAMLMap } from "yaml";
import { SourceDocument, tooDeep, Unreadable } from "../../../model/document";
import { limits } from "../../../model/limits";
import { Computed, Entry, type Content } from "../entry";
import { withReferences, type Syntax } from "./references";

const customTags: ScalarTag[] = ["!vault", "!unsafe"].map((tag) => ({ tag, resolve: (text) => text }));

/** Only a plain `{{ name }}` is filled in, from the enclosing mappings and their `vars`. */
const jinja: Syntax = {
  pattern: /\{\{\s*(\w+)\s*\}\}|\{[{%]/g,
  other: () => new Computed("a Jinja expression"),
  find(name, from) {
    for (let scope = from.parent; scope; scope = scope.parent) {
      if (!scope.isMapping) continue;
      const found = [scope, scope.get("vars")].flatMap((each) => (each.isMapping ? each.get(name) : []));
      const nearest = found.find((entry) => entry.isSet);
      if (nearest) return nearest;
    }
    return undefined;
  },
};

class AnsibleFile {
  private values = 0;

  constructor(
    private readonly file: string,
    private readonly document: SourceDocument,
  ) {}

  entry(name: string, key: unknown, written: unknown, depth: number): Entry {
    const node = this.enter(written, depth);
    return new Entry(name, { file: this.file, line: this.document.positionOf(key).line }, this.content(node, depth));
  }

  private content(node: Node | undefined, depth: number): Content {
    if (isSeq(node)) return node.items.map((item, index) => this.entry(String(index), item, item, depth + 1));
    if (isMap(node)) return this.mapping(node, depth);
    if (!isScalar(node) || node.value === null) return undefined;
    if (node.tag === "!vault") return new Computed("Ansible Vault");
    const text = node.source ?? String(node.value);
    return node.tag === "!unsafe" ? text : withReferences(text, jinja);
  }

  /** As in Ansible, a repeated key is no fault: the last one wins. */
  private mapping(map: YAMLMap, depth: number): Map<string, Entry> {
    const own = new Map<string, Entry>();
    const inherited: [string, Entry][] = [];
    for (const pair of map.items) {
      const key = this.enter(pair.key, depth);
      if (!isScalar(key)) {
        throw new Unreadable(
          "a key must be plain text. Put text that starts with {{ in quotes.",
          this.document.positionOf(key ?? map),
        );
      }
      const name = key.source ?? String(key.value);
      if (name !== "<<") {
        own.set(name, this.entry(name, key, pair.value, depth + 1));
        continue;
      }
      const merged = this.enter(pair.value, depth + 1);
      for (const source of isSeq(merged) ? merged.items.map((item) => this.enter(item, depth + 1)) : [merged]) {
        if (!isMap(source))
          throw new Unreadable("<< can merge only mappings. Write an alias of one.", this.document.positionOf(key));
        for (const each of this.mapping(source, depth + 1)) inherited.push(each);
      }
    }
    for (const [name, entry] of inherited) if (!own.has(name)) own.set(name, entry);
    return own;
  }

  private enter(written: unknown, depth: number): Node | undefined {
    if (depth > limits.nesting) throw new Unreadable(tooDeep, this.document.positionOf(written));
    if (++this.values > limits.values) {
      const message = `with its aliases expanded, the file passes the limit of ${limits.values} values. Leave out what you do not need.`;
      throw new Unreadable(message, this.document.positionOf(written));
    }
    return this.document.resolve(written);
  }
}

/** Indents each line that starts inside brackets, which keeps every line's number. */
function indentInsideBrackets(text: string): string {
  let [depth, indent] = [0, ""];
  return text.replace(/^.+/gm, (line) => {
    const indented = depth > 0 ? indent + line : line;
    if (depth === 0) indent = " ".repeat(Math.min(line.search(/[^ -]|$/) + 1, limits.nesting));
    for (const [found] of line.matchAll(/"(?:[^"\\]|\\.)*"?|'[^']*'?|(?<!\S)#.*|[[\]{}]/g)) {
      if (found === "[" || found === "{") depth += 1;
      if (found === "]" || found === "}") depth = Math.max(0, depth - 1);
    }
    return indented;
  });
}

/** Ansible takes any indentation inside brackets, though YAML does not, and Nomad's own installer writes its tags so. */
function parseLikeAnsible(text: string): SourceDocument {
  const dialect = { customTags, remedyWhenEmpty: "Name the file that holds your settings." };
  try {
    return new SourceDocument(text, dialect);
  } catch (strictFault) {
    if (!(strictFault as Error).message.includes("sufficiently indented")) throw strictFault;
    try {
      return new SourceDocument(indentInsideBrackets(text), dialect);
    } catch {
      throw strictFault;
    }
  }
}

export function readAnsible(file: string, text: string): Entry {
  if (text.startsWith("$ANSIBLE_VAULT")) {
    throw new Unreadable("the file is encrypted. Leave it out, or pass what `ansible-vault view` prints.");
  }
  const document = parseLikeAnsible(text);
  if (!isMap(document.root)) {
    throw new Unreadable(
      'the file is not a YAML mapping of "key: value" lines. Check that you named the right file.',
      document.positionOf(document.root),
    );
  }
  return new AnsibleFile(file, document).entry("", document.root, document.root, 0);
}
