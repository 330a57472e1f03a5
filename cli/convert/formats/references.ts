import { limits } from "../../../model/limits";
import { Computed, isSecretName, Template, type Entry } from "../entry";

/** One syntax by which a value names another setting. */
export interface Syntax {
  /** Global. Its first group is the name; a match without one is handed to `other`. */
  readonly pattern: RegExp;
  other(match: string): string | Computed;
  find(name: string, from: Entry): Entry | undefined;
}

/** A reference to a secret is never followed, so that no secret reaches the output by another key's name. */
export function valueOfReference(name: string, value: () => string | Computed | undefined): string | Computed {
  if (isSecretName(name)) return new Computed("a secret");
  return value() ?? new Computed("a variable that this file does not set");
}

/** Pieces of text as one, unless one of them is unknown. */
export function joinPieces(pieces: readonly (string | Computed)[]): string | Computed {
  const computed = pieces.find((piece) => piece instanceof Computed);
  if (computed) return computed;
  const length = (pieces as string[]).reduce((sum, piece) => sum + piece.length, 0);
  return length > limits.fileBytes ? new Computed("references that make it too long") : pieces.join("");
}

let depth = 0;

export function withReferences(text: string, syntax: Syntax): string | Template {
  const matches = [...text.matchAll(syntax.pattern)];
  if (matches.length === 0) return text;
  let result: string | Computed | undefined;

  const expand = (entry: Entry): string | Computed => {
    let end = 0;
    const pieces = matches.flatMap(({ 0: match, 1: name, index }) => {
      const before = text.slice(end, index);
      end = index + match.length;
      return [
        before,
        name === undefined ? syntax.other(match) : valueOfReference(name, () => syntax.find(name, entry)?.peek()),
      ];
    });
    return joinPieces([...pieces, text.slice(end)]);
  };

  return new Template((entry) => {
    if (result !== undefined) return result;
    // Set first, so that a loop of references ends here.
    result = new Computed("references that loop or nest too deeply");
    if (depth >= limits.nesting) return result;
    depth += 1;
    try {
      return (result = expand(entry));
    } finally {
      depth -= 1;
    }
  });
}
