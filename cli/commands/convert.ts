import { parseArgs } from "node:util";
import { readText } from "../../model/document";
import { formatFault } from "../../model/report";
import { convert } from "../convert";
import { UsageError } from "../usage";

export async function run(args: string[]): Promise<number> {
  const [kind, ...files] = parseArgs({ args, allowPositionals: true }).positionals;
  if (kind === undefined || files.length === 0) throw new UsageError("Name the kind of settings, and their files.");
  const { text, leftBehind, faults } = await convert(
    kind,
    files.map((file) => ({ file, text: () => readText(file) })),
  );
  process.stdout.write(text);
  if (leftBehind.length > 0) console.error(["Not carried over:", ...leftBehind].join("\n  "));
  if (faults.length > 0) console.error(["Still to do in the new file:", ...faults.map(formatFault)].join("\n  "));
  return 0;
}
