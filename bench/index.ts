import { cpus, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { projectRoot } from "../rig/cache";
import { runCommand } from "../rig/command";
import { isSealed, runSealed } from "../rig/seal";
import { commands } from "./commands";
import { dayTwo, timeToReady } from "./deploy";
import { synthExamples, synthFleets } from "./synth";
import { printHeader } from "./table";

const benchmarks: Record<string, (rounds: number) => Promise<void>> = {
  examples: synthExamples,
  commands,
  fleets: synthFleets,
  ready: timeToReady,
  "day-two": dayTwo,
};

runCommand(async (args) => {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { rounds: { type: "string", default: "3" } },
  });
  const chosen = (positionals.length > 0 ? positionals : Object.keys(benchmarks)).map((name) => benchmarks[name]);
  if (!chosen.every((benchmark) => benchmark !== undefined) || !/^[1-9]\d*$/.test(values.rounds)) {
    throw new Error(`Usage: npm run bench -- [${Object.keys(benchmarks).join(" | ")}]... [--rounds N]`);
  }
  if (!isSealed()) {
    return (
      await runSealed([process.execPath, "--import", "tsx", __filename, ...args], { cwd: projectRoot, echo: true })
    ).exitCode;
  }
  console.log(
    `${cpus().length} x ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}\n`,
  );
  printHeader();
  for (const benchmark of chosen) await benchmark(Number(values.rounds));
  return 0;
});
