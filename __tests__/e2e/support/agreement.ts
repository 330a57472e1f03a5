import type { Cluster } from "../../../model/cluster";
import { diffClusters } from "../../../model/diff";
import { liftProtection } from "../../../rig/environment-file";
import type { Rig } from "../../../rig/rig";
import type { Change } from "../../../rig/terraform";
import { withEdit } from "./rig";

/** What a plan does to each host and data disk, by logical id, in the words of `muster diff`. */
export type Outcome = Record<string, string>;

export interface PlanReading {
  /** The attributes of a machine that the provider can update only by stopping it, from the provider's source. */
  restartsFor: string[];
  /** Corrects the reading where a platform's resources are not one for each host, as with sets. */
  correct?: (outcome: Outcome, plan: Change[], before: Cluster, after: Cluster) => Outcome;
}

const words = {
  create: "added",
  import: "adopted",
  update: "changed",
  replace: "replaced",
  delete: "deleted",
  forget: "deleted",
};

export function changedAttributes({ before, after }: Change): string[] {
  const keys = Object.keys(after ?? {});
  return keys.filter((key) => JSON.stringify(before?.[key]) !== JSON.stringify(after?.[key]));
}

function readPlan(plan: Change[], before: Cluster, after: Cluster, { restartsFor, correct }: PlanReading): Outcome {
  const outcome: Outcome = {};
  for (const host of [...before.hosts, ...after.hosts]) {
    const own = plan.filter(({ name }) => name === host.id || name.startsWith(`${host.id}_`));
    const machine = own.find(({ name }) => name === host.id);
    const restarts =
      machine?.action === "update" && changedAttributes(machine).some((key) => restartsFor.includes(key));
    if (own.length > 0) outcome[host.id] = restarts ? "restarted" : machine ? words[machine.action] : "changed";
    for (const { id } of host.disks) {
      const disk = own.find(({ name }) => name === id);
      // Following its rebuilt host is no change to the disk.
      if (disk && !(disk.action === "update" && machine?.action === "replace" && changedAttributes(disk).length === 0))
        outcome[id] = words[disk.action];
    }
  }
  return correct?.(outcome, plan, before, after) ?? outcome;
}

/** The plan, or undefined if the guard refuses it. */
export async function planUnlessRefused(rig: Rig): Promise<Change[] | undefined> {
  try {
    return await rig.plan();
  } catch (error) {
    if (!String(error).includes("Instance cannot be destroyed")) throw error;
    return undefined;
  }
}

/** Holds `muster diff` against the real plan of the rig's present file, and returns that plan unless it is refused. */
export async function expectDiffAgreesWithPlan(rig: Rig, before: Cluster, reading: PlanReading) {
  const after = rig.file.cluster();
  const { hosts, disks, refused } = diffClusters(before, after);
  const changes = [...hosts, ...disks];
  const plan = await planUnlessRefused(rig);
  expect({ refused }).toEqual({ refused: plan === undefined });
  const unguarded = plan ?? (await withEdit(rig, liftProtection, () => rig.plan()));
  const foreseen = Object.fromEntries(changes.map(({ id, action }) => [id, action]));
  const planned = readPlan(unguarded, before, after, reading);
  const lines = unguarded.map(
    (change) => `${change.action} ${change.address} ${change.action === "update" ? changedAttributes(change) : ""}`,
  );
  expect({ outcome: foreseen, lines }).toEqual({ outcome: planned, lines });
  return plan;
}
