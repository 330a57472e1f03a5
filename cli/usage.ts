/** The command's words are off; its usage is printed after the message. */
export class UsageError extends Error {
  override name = "UsageError";
}

export function onlyArgument(positionals: readonly string[], what: string): string {
  const [argument] = positionals;
  if (argument === undefined || positionals.length > 1) throw new UsageError(`Name one ${what}.`);
  return argument;
}

export type Format = "text" | "markdown" | "json";

export const formatOptions = { markdown: { type: "boolean" }, json: { type: "boolean" } } as const;

export function formatOf({ markdown, json }: { markdown?: boolean; json?: boolean }): Format {
  if (markdown && json) throw new UsageError("Choose one of --markdown and --json.");
  return json ? "json" : markdown ? "markdown" : "text";
}
