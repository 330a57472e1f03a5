import type { Sample } from "./measure";

export interface Target {
  readonly text: string;
  holds(work: Sample, baseline: Sample): boolean;
}

export function timesAsFast(factor: number): Target {
  return { text: `${factor}x as fast`, holds: (work, baseline) => baseline.seconds / work.seconds >= factor };
}

export function within(factor: number): Target {
  return { text: `within ${factor}x`, holds: (work, baseline) => work.seconds / baseline.seconds <= factor };
}

function figure({ seconds, megabytes }: Sample): string {
  return `${seconds.toPrecision(3)} s, ${Math.round(megabytes)} MB`;
}

export function printHeader(): void {
  console.log(
    "| Work | Median, peak memory | Baseline | Its median | Ratio | Target |\n| --- | --- | --- | --- | --- | --- |",
  );
}

export function printRow(
  work: string,
  sample: Sample,
  baseline: string,
  baselineSample: Sample,
  target?: Target,
): void {
  const ratio = sample.seconds / baselineSample.seconds;
  const comparison = ratio < 1 ? `${(1 / ratio).toFixed(1)}x as fast` : `${ratio.toFixed(1)}x the time`;
  const verdict = target ? `${target.text}: ${target.holds(sample, baselineSample) ? "met" : "MISSED"}` : "";
  console.log(`| ${[work, figure(sample), baseline, figure(baselineSample), comparison, verdict].join(" | ")} |`);
}
