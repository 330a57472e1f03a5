import { parseArgs } from "node:util";
import { diffClusters, diffRemoval, type ClusterDiff } from "../../model/diff";
import { renameWarning } from "../../model/diff/warnings";
import type { Source } from "../../model/load";
import { findEnvironment, listEnvironments } from "../../model/project";
import { requireCluster } from "../../profiles/environments";
import { driftNotice, reportDiff } from "../diff-report";
import { environmentsAt } from "../git";
import { layouts } from "../layout";
import { formatOf, formatOptions, UsageError } from "../usage";

function withWarnings(diff: ClusterDiff, warnings: readonly string[]): ClusterDiff {
  return { ...diff, warnings: [...diff.warnings, ...warnings] };
}

/** The two files are versions of one environment, whatever the copy of the old one is called. */
function diffFiles(old: Source, now: Source): ClusterDiff {
  const diff = diffClusters(requireCluster({ ...old, name: now.name }), requireCluster(now));
  return withWarnings(diff, old.name === now.name ? [] : [renameWarning(old.name, now.name)]);
}

function isUnchanged(old: Source, now: Source): boolean {
  try {
    return old.text() === now.text();
  } catch {
    // Loading it reports why.
    return false;
  }
}

function diffSince(ref: string): ClusterDiff[] {
  const [before, after] = [environmentsAt(ref), listEnvironments()];
  const gone = before.filter((old) => !after.some(({ name }) => name === old.name));
  const present = after.flatMap((now) => {
    const old = before.find(({ name }) => name === now.name);
    if (old) return isUnchanged(old, now) ? [] : [diffFiles(old, now)];
    return [
      withWarnings(
        diffClusters(undefined, requireCluster(now)),
        gone.map(({ name }) => renameWarning(name, now.name)),
      ),
    ];
  });
  return [...present, ...gone.map(({ name }) => diffRemoval(name))];
}

export function run(args: string[]): number {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { ...formatOptions, since: { type: "string" } },
  });
  const format = formatOf(values);
  if (positionals.length !== (values.since === undefined ? 2 : 0))
    throw new UsageError("Name two files, or give --since alone.");
  const [old, now] = positionals.map(findEnvironment);
  const environments = old && now ? [diffFiles(old, now)] : diffSince(values.since ?? "");
  const destroys = environments.some((diff) => diff.destroys);
  if (format === "json") {
    console.log(JSON.stringify({ destroys, environments, notice: driftNotice }, undefined, 2));
  } else {
    const layout = layouts[format];
    const reports =
      environments.length > 0 ? environments.flatMap((diff) => reportDiff(diff, layout)) : ["No environment changes."];
    console.log([...reports, layout.paragraph(driftNotice)].join("\n\n"));
  }
  return destroys ? 2 : 0;
}
