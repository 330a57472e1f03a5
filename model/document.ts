import { readFileSync, statSync } from "node:fs";
import {
  Composer,
  CST,
  isAlias,
  isNode,
  Lexer,
  LineCounter,
  Parser,
  visit,
  type Node,
  type Tags,
  type YAMLError,
} from "yaml";
import { limits } from "./limits";
import type { Position } from "./report";

/** A fault after which nothing more of the file can be read. */
export class Unreadable extends Error {
  constructor(
    message: string,
    readonly position: Position = { line: 1, column: 1 },
  ) {
    super(message);
  }
}

function checkSize(bytes: number): void {
  if (bytes <= limits.fileBytes) return;
  throw new Unreadable(
    `the file is larger than the limit of ${limits.fileBytes} bytes. Split the cluster or shorten it.`,
  );
}

export function decodeText(bytes: Uint8Array): string {
  checkSize(bytes.length);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Unreadable("the file is not UTF-8. Save it as UTF-8.");
  }
}

export function readText(file: string): string {
  try {
    checkSize(statSync(file).size);
    return decodeText(readFileSync(file));
  } catch (error) {
    if (error instanceof Unreadable) throw error;
    throw new Unreadable(
      `the file cannot be read (${(error as NodeJS.ErrnoException).code}). Check its path and permissions.`,
    );
  }
}

export const tooDeep = `nested more than ${limits.nesting} levels deep. Flatten it, or break the loop of aliases.`;

export const tooMuch = `the file passes the limit of ${limits.values} values or ${limits.characters} characters, with aliases expanded. Move shared settings to a pool or to the top.`;

export const noBreakSpaceRemedy = "There is a no-break space here, as in text from a web page. Type a plain space.";

const syntaxRemedies: Readonly<Record<string, string>> = {
  TAB_AS_INDENT: "Indent with spaces.",
  BAD_INDENT: "Check the indentation and the brackets here and on the line before.",
  TAG_RESOLVE_FAILED: "Remove the tag, or put the text in quotes.",
};

function remedyFor({ code, pos }: YAMLError, text: string): string {
  if (text.slice(...pos).includes("\u00a0")) return noBreakSpaceRemedy;
  if (text.startsWith("```", pos[0])) return "This is Markdown's fence. Remove the lines that start with ```.";
  if (code === "MISSING_CHAR" && /"[^"\n]*”|'[^'\n]*’/.test(text)) {
    return "Look for text that opens with a straight quote and ends with a curly one.";
  }
  return syntaxRemedies[code] ?? "Check the indentation, and quote text that holds : # [ { * or &.";
}

/** For YAML that is another program's. */
export interface Dialect {
  readonly customTags?: Tags;
  readonly remedyWhenEmpty?: string;
}

/** Lexing is cheap and parsing is not, so a file of too many values is refused between the two. */
function lexWithinLimit(text: string): string[] {
  const lexemes: string[] = [];
  let values = 0;
  for (const lexeme of new Lexer().lex(text)) {
    const startsValue = lexemes.at(-1) !== CST.SCALAR && (lexeme === CST.SCALAR || /^["'*[{]/.test(lexeme));
    if (startsValue && ++values > limits.values) throw new Unreadable(tooMuch);
    lexemes.push(lexeme);
  }
  return lexemes;
}

/** A parsed YAML or JSON text whose nodes know their places. */
export class SourceDocument {
  readonly root: Node;
  readonly comments: { readonly text: string; readonly position: Position }[] = [];
  private readonly lines = new LineCounter();
  private readonly aliased = new Map<Node, Node>();

  constructor(
    typed: string,
    { customTags = [], remedyWhenEmpty = 'Start with "platform:" and "profile:", or copy an example.' }: Dialect = {},
  ) {
    // YAML counts a lone carriage return as a line break, and the library does not.
    const text = typed.replace(/\r\n?/g, "\n");
    if (text.includes("\0")) throw new Unreadable("the file is not UTF-8 text. Save it as UTF-8.");
    // YAML 1.1, because cloud-init and Ansible read it: `0644` and `yes` mean to Muster what they mean to them.
    const composer = new Composer({ version: "1.1", uniqueKeys: false, merge: false, customTags });
    const [document, ...others] = composer.compose(this.tokens(text), true, text.length);
    const [problem] = [...(document?.errors ?? []), ...(document?.warnings ?? [])];
    if (problem) {
      throw new Unreadable(
        `${problem.message.split("\n")[0]?.slice(0, 120)}. ${remedyFor(problem, text)}`,
        this.at(problem.pos[0]),
      );
    }
    const second = others.find(({ contents }) => contents && contents.range[0] !== contents.range[1]);
    if (second)
      throw new Unreadable("a second document starts here. Give it a file of its own.", this.at(second.range[0]));
    if (!document?.contents || document.contents.range[0] === document.contents.range[1]) {
      throw new Unreadable(`the file is empty. ${remedyWhenEmpty}`);
    }
    this.root = document.contents;
    if (text.includes("*")) this.linkAliases();
  }

  /** The node itself, or the one that an alias stands for. */
  resolve(node: unknown): Node | undefined {
    return isNode(node) ? (this.aliased.get(node) ?? node) : undefined;
  }

  positionOf(node: unknown): Position {
    return this.at((isNode(node) && node.range?.[0]) || 0);
  }

  private at(offset: number): Position {
    const { line, col } = this.lines.linePos(offset);
    return { line, column: col };
  }

  /** Feeds the parser by hand, so that runaway nesting stops it at once. */
  private *tokens(text: string): Generator<CST.Token> {
    const parser = new Parser(this.lines.addNewLine);
    this.lines.addNewLine(0);
    let previous = "";
    for (const lexeme of lexWithinLimit(text)) {
      const isComment = lexeme.startsWith("#") && previous !== CST.SCALAR;
      if (isComment) this.comments.push({ text: lexeme, position: this.at(parser.offset) });
      previous = lexeme;
      yield* parser.next(lexeme);
      if (parser.stack.length > limits.nesting + 2) throw new Unreadable(tooDeep, this.at(parser.offset));
    }
    yield* parser.end();
  }

  /** One pass; the library's own look-up walks the whole document for each alias. */
  private linkAliases(): void {
    const anchors = new Map<string, Node>();
    visit(this.root, {
      Node: (_, node) => {
        if (!isAlias(node)) {
          if (node.anchor) anchors.set(node.anchor, node);
          return;
        }
        const target = anchors.get(node.source);
        const remedy = "Define the anchor above, or quote text that starts with *.";
        if (!target) throw new Unreadable(`*${node.source} names no anchor. ${remedy}`, this.positionOf(node));
        this.aliased.set(node, target);
      },
    });
  }
}
