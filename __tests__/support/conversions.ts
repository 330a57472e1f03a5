import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { convert } from "../../cli/convert";
import { unfilled } from "../../model/values";

export type Texts = Record<string, string>;

/** Files of __tests__/cli/convert/samples, by name. Each secret in them starts with SECRET. */
export function samples(kind: string, ...names: string[]): Texts {
  const folder = join(__dirname, "../cli/convert/samples", kind);
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), "utf8")]));
}

export async function converted(kind: string, files: Texts) {
  const result = await convert(
    kind,
    Object.entries(files).map(([file, text]) => ({ file, text: () => text })),
  );
  return {
    ...result,
    settings: parse(result.text, { version: "1.1" }),
    keysLeft: result.leftBehind.map((line) => /^\S+ (.*?): /.exec(line)![1]),
    /** The file with its marked values filled in, in order. There must be exactly one value for each. */
    filled(...values: string[]) {
      const marks = new RegExp(`(?<=[:-] )${unfilled}`, "g");
      expect(result.text.match(marks) ?? []).toHaveLength(values.length);
      return result.text.replace(marks, () => values.shift()!);
    },
  };
}
