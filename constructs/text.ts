// The one place where text becomes Terraform's language.
import { randomBytes } from "node:crypto";
import { DefaultTokenResolver, StringConcat, Tokenization } from "cdktf";
import type { Construct } from "constructs";

// A slot never reaches the output, so its mark can be random, and no user's text can imitate it.
const mark = `slot${randomBytes(8).toString("hex")}x`;
const slotPattern = new RegExp(`${mark}(\\d+)x`);
const slotExpressions: string[] = [];
const resolver = new DefaultTokenResolver(new StringConcat());

/** The bare Terraform expression for an attribute's token, a `${...}` string, or a plain id or address. */
export function expressionOf(scope: Construct, value: string | number): string {
  const resolved = String(Tokenization.resolve(value, { scope, resolver }));
  const isOneInterpolation = resolved.lastIndexOf("${") === 0 && resolved.endsWith("}");
  return isOneInterpolation ? resolved.slice(2, -1) : `"${resolved}"`;
}

/** A bare expression as an attribute's value. */
export function interpolate(expression: string): string {
  return `\${${expression}}`;
}

/**
 * Plain text that stands for an expression. It passes unharmed through YAML, shell quoting and the like,
 * and `literal` or `quoted` puts the expression in its place.
 */
export function slot(expression: string): string {
  return `${mark}${slotExpressions.push(expression) - 1}x`;
}

/** A slot for a token. Text that is already known comes back as it is. */
export function slotFor(scope: Construct, value: string | number): string {
  const expression = expressionOf(scope, value);
  return expression === `"${value}"` && !expression.includes("${") ? String(value) : slot(expression);
}

function escapePiece(piece: string, precedesExpression: boolean): string {
  return (
    piece
      // Doubling the sign is the readable escape, but Terraform misreads it straight after another sign.
      .replace(/([$%]+)\{/g, (_, signs: string) => (signs.length === 1 ? `${signs}${signs}{` : `\${"${signs}"}{`))
      // cdktf would take these for its own string and number tokens.
      .replace(/TfToken\[|(?<=\d)e\+289/g, (found) => `${found.slice(0, -1)}\${"${found.at(-1)}"}`)
      // After a lone carriage return, Terraform takes the whole rest of a template for plain text.
      .replace(/[$%]*\r/g, (found) => `\${${JSON.stringify(found)}}`)
      .replace(/[$%]+$/, (signs) => (precedesExpression ? `\${"${signs}"}` : signs))
  );
}

function asTemplate(text: string, prepare: (piece: string) => string): string {
  const parts = text.split(slotPattern);
  return parts
    .map((part, index) =>
      index % 2 === 1
        ? interpolate(slotExpressions[Number(part)] ?? "")
        : escapePiece(prepare(part), index < parts.length - 1),
    )
    .join("");
}

/**
 * Text, or lists and mappings of it, as an attribute's value: Terraform reads back exactly what was given.
 * Every text of a user's goes through here, once. Never hand the result to `Fn.*`; use `quoted`.
 */
export function literal<T>(value: T): T {
  if (typeof value === "string") return asTemplate(value, (piece) => piece) as T;
  if (Array.isArray(value)) return value.map(literal) as T;
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [literal(key), literal(each)])) as T;
}

/** The same text as a string inside an expression, as in `base64encode(${quoted(text)})`. */
export function quoted(text: string): string {
  const escapeCharacter = (character: string): string =>
    character === "\n"
      ? "\\n"
      : /["\\]/.test(character)
        ? `\\${character}`
        : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `"${asTemplate(text, (piece) => piece.replace(/["\\\p{Cc}]/gu, escapeCharacter))}"`;
}
