// A shell file's variables. The file is parsed, and nothing in it is run.
import type { Assignment, Command, SyntaxNode, Word, WordPart, forEachChild } from "unbash" with {
  "resolution-mode": "import",
};
import { Computed, Entry, faultAt, type Content, type Place } from "../entry";
import { lineFinder } from "./lines";
import { joinPieces, valueOfReference } from "./references";

const declarations = ["export", "declare", "typeset", "readonly"];

class ShellFile {
  readonly variables = new Map<string, Entry>();
  private readonly lineOf: (offset: number) => number;

  constructor(
    private readonly file: string,
    text: string,
    private readonly eachChild: typeof forEachChild,
  ) {
    this.lineOf = lineFinder(text);
  }

  placeOf({ pos }: { pos: number }): Place {
    return { file: this.file, line: this.lineOf(pos) };
  }

  /** A plain command takes effect; what is set inside `if`, a function and the like may or may not. */
  read(node: SyntaxNode, isCertain: boolean): void {
    if (node.type === "Command") this.readCommand(node, isCertain);
    else if (node.type === "AndOr") node.commands.forEach((each, index) => this.read(each, isCertain && index === 0));
    else
      this.eachChild(node, (child) =>
        this.read(child, isCertain && ["Script", "Statement", "BraceGroup", "CompoundList"].includes(node.type)),
      );
  }

  private readCommand(command: Command, isCertain: boolean): void {
    const name = command.name?.value;
    const set = (variable: string, at: { pos: number }, content: () => Content): unknown =>
      this.variables.set(
        variable,
        new Entry(variable, this.placeOf(at), isCertain ? content() : new Computed("a condition in the script")),
      );

    if (name === "source" || name === ".") {
      const sourced = new Entry(name, this.placeOf(command), "file");
      sourced.skip("that file is not followed; name it on the command line, before this one");
      this.variables.set(`${name} ${command.pos}`, sourced);
    }
    // `a=1 command` is how many people pass these variables to the launcher.
    const words = [...command.prefix, ...(declarations.includes(name ?? "") || name === "env" ? command.args : [])];
    for (const word of words) {
      if (word.type === "Assignment") set(word.name, word, () => this.assigned(word));
      const variable = word.type === "Word" ? /^([A-Za-z_]\w*)=/.exec(word.value)?.[1] : undefined;
      if (variable) set(variable, word, () => this.afterName(word as Word, variable));
      if (word.type === "Word" && word.value.startsWith("=")) throw this.spacedAssignment(word);
    }
    if (name === "unset") for (const word of command.args) set(word.text, word, () => undefined);
    else if (!declarations.includes(name ?? "") && command.args[0]?.text.startsWith("="))
      throw this.spacedAssignment(command);
  }

  private spacedAssignment(at: { pos: number }): Error {
    return faultAt(this.placeOf(at), "the shell allows no space before =. Write name=value.");
  }

  /** The value of an argument such as "name=value", whose quotes hide it from the parser. */
  private afterName(word: Word, variable: string): Content {
    const whole = this.expand(word);
    return typeof whole === "string" ? whole.slice(variable.length + 1) : whole;
  }

  private assigned({ name, value, append, index }: Assignment): Content {
    if (value.type === "ArrayValue" || index) return new Computed("a shell array");
    return joinPieces([append ? this.variable(name) : "", this.expand(value)]);
  }

  private variable(name: string): string | Computed {
    return valueOfReference(name, () => this.variables.get(name)?.peek());
  }

  private expand(word: Word): string | Computed {
    return word.parts ? joinPieces(word.parts.map((part) => this.expandPart(part))) : word.value;
  }

  private expandPart(part: WordPart): string | Computed {
    switch (part.type) {
      case "Literal":
      case "SingleQuoted":
      case "AnsiCQuoted":
        return part.value;
      case "Glob":
        return part.parts ? joinPieces(["[", ...part.parts.map((each) => this.expandPart(each)), "]"]) : part.value;
      case "DoubleQuoted":
      case "LocaleString":
        return joinPieces(part.parts.map((each) => this.expandPart(each)));
      case "SimpleExpansion":
        return this.variable(part.text.slice(1));
      case "ParameterExpansion": {
        const { parameter, operation, prefix, index } = part;
        if (prefix || index) return new Computed("a shell expansion");
        if (!operation) return this.variable(parameter);
        if (operation.type !== "Default" || !/[-=]$/.test(operation.operator)) return new Computed("a shell expansion");
        return this.variables.get(parameter)?.isSet ? this.variable(parameter) : this.expand(operation.operand);
      }
      default:
        return new Computed("a command or an expression in the script");
    }
  }
}

export async function readShell(file: string, text: string): Promise<Entry> {
  const { parse, forEachChild } = await import("unbash");
  const shell = new ShellFile(file, text, forEachChild);
  const script = parse(text);
  const [error] = script.errors ?? [];
  // The parser's message may quote the script, and so a secret.
  if (error)
    throw faultAt(
      shell.placeOf(error),
      "the shell could not read this line. Check its quotes and brackets, as `bash -n` does.",
    );
  shell.read(script, true);
  return new Entry("", { file, line: 1 }, shell.variables);
}
