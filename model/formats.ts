// How text is written into other languages so that it stays text.
import { Document, Scalar, visit } from "yaml";

/** One word for a POSIX shell. */
export function shellWord(text: string | number): string {
  return `'${String(text).replaceAll("'", `'\\''`)}'`;
}

/** Characters that JSON leaves raw, and that YAML 1.1 forbids or takes for line breaks. */
const unsafeInYaml = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

function yamlText(value: unknown, isAnsible: boolean): string {
  const document = new Document(value, { compat: "yaml-1.1", aliasDuplicateObjects: false, customTags: ["binary"] });
  visit(document, {
    Scalar(place, node) {
      if (typeof node.value !== "string" || node.type === Scalar.QUOTE_SINGLE) return;
      if (place === "key" && /^[a-z_][\w./-]*$/i.test(node.value)) return;
      node.type = Scalar.QUOTE_DOUBLE;
      if (isAnsible && /\{[{%#]/.test(node.value)) node.tag = "!unsafe";
    },
  });
  return document
    .toString({ lineWidth: 0, doubleQuotedAsJSON: true })
    .replace(unsafeInYaml, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** YAML that the 1.1 readers of cloud-init and Python take as written. */
export function toYaml(value: unknown): string {
  return yamlText(value, false);
}

/** The same, with text that looks like Jinja marked so that Ansible never evaluates it. */
export function toAnsibleYaml(value: unknown): string {
  return yamlText(value, true);
}

/** A value for `toAnsibleYaml` that Ansible should evaluate. Never pass it a user's text. */
export function jinja(expression: string): Scalar<string> {
  return Object.assign(new Scalar(expression), { type: Scalar.QUOTE_SINGLE });
}
