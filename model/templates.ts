import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Found through the package's own name, which works alike from source, from a bundle and when installed. */
export const packageRoot = dirname(require.resolve("cdktf-muster/package.json"));

const texts = new Map<string, string>();

/** The text of a file below `templates/`, with the line ends that hosts need, whatever the checkout's. */
export function template(path: string): string {
  const text = texts.get(path) ?? readFileSync(join(packageRoot, "templates", path), "utf8").replaceAll("\r\n", "\n");
  texts.set(path, text);
  return text;
}
