import { parseArgs } from "node:util";
import { diffClusters, diffRemoval, type ClusterDiff } from "../../model/diff";
import { renameWarning } from "../../model/diff/warnings";
import { load, type Source } from "../../model/load";
import { findEnvironment, listEnvironments } from "../../model/project";
import { formatFault } from "../../model/report";
import { catalog } from "../../profiles";
import { requireCluster } from "../../profiles/environments";
import { driftNotice, reportDiff } from "../diff-report";
import { environmentsAt, type Committed } from "../git";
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

/** A broken version cannot have been deployed, so the change that mends it is compared with the last sound one. */
function diffCommitted(old: Committed, now: Source): ClusterDiff {
  const { cluster, faults } = load(old, catalog);
  if (cluster) return diffClusters(cluster, requireCluster(now));
  const sound = old.history().find((version) => load(version, catalog).cluster);
  const instead = sound ? "Its last sound version stands in for it." : "It has no sound version, so it counts as new.";
  return withWarnings(diffClusters(sound && requireCluster(sound), requireCluster(now)), [
    `The old file cannot be compared. ${instead} ${faults.map(formatFault).join(" ")}`,
  ]);
}

function diffSince(ref: string): ClusterDiff[] {
  const [before, after] = [environmentsAt(ref), listEnvironments()];
  const gone = before.filter((old) => !after.some(({ name }) => name === old.name));
  const present = after.flatMap((now) => {
    const old = before.find(({ name }) => name === now.name);
    if (old) return isUnchanged(old, now) ? [] : [diffCommitted(old, now)];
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
