import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run, type RunOptions } from "../rig/process";

export interface Sample {
  readonly seconds: number;
  /** The peak resident memory of the largest process. */
  readonly megabytes: number;
}

export async function timed(command: readonly string[], options?: RunOptions): Promise<Sample> {
  const folder = mkdtempSync(join(tmpdir(), "time-"));
  const started = performance.now();
  await run("/usr/bin/time", ["--format=%M", `--output=${folder}/peak`, ...command], options);
  const seconds = (performance.now() - started) / 1000;
  const megabytes = Number(readFileSync(`${folder}/peak`, "utf8")) / 1024;
  rmSync(folder, { recursive: true });
  return { seconds, megabytes };
}

function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? NaN) + (sorted[sorted.length >> 1] ?? NaN)) / 2;
}

/** Takes the contenders in turn, round after round, so that a change in the machine's load falls on all alike. */
export async function sideBySide<K extends string>(
  rounds: number,
  contenders: Record<K, () => Promise<Sample>>,
): Promise<Record<K, Sample>> {
  const entries = Object.entries<() => Promise<Sample>>(contenders).map(([name, measure]) => ({
    name,
    measure,
    samples: [] as Sample[],
  }));
  for (let round = 0; round < rounds; round++)
    for (const { measure, samples } of entries) samples.push(await measure());
  const medians = entries.map(({ name, samples }) => [
    name,
    {
      seconds: median(samples.map(({ seconds }) => seconds)),
      megabytes: median(samples.map(({ megabytes }) => megabytes)),
    },
  ]);
  return Object.fromEntries(medians) as Record<K, Sample>;
}
