import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Cluster } from "../../../model/cluster";
import { diffClusters } from "../../../model/diff";
import type { Rig } from "../../../rig/rig";
import type { Change } from "../../../rig/terraform";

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

/** An update that only takes off the mark by which Muster knows that it may format a disk. */
function onlyUnmarks(change: Change): boolean {
  const unmarked = (values: unknown) =>
    JSON.stringify(values, (key, value) =>
      ["description", "timeouts", "muster:formats"].includes(key) ? undefined : value,
    );
  const isDisk = /volume(_v3)?$|managed_disk$/.test(change.type);
  return isDisk && changedAttributes(change).length > 0 && unmarked(change.before) === unmarked(change.after);
}

function readPlan(plan: Change[], before: Cluster, after: Cluster, { restartsFor, correct }: PlanReading): Outcome {
  const outcome: Outcome = {};
  for (const host of [...before.hosts, ...after.hosts]) {
    // A host key reaches only the machine that is made with it.
    const own = plan
      .filter(({ type }) => type !== "tls_private_key")
      .filter((change) => (change.name === host.id || change.name.startsWith(`${host.id}_`)) && !onlyUnmarks(change));
    const machine = own.find(({ name }) => name === host.id);
    const restarts =
      machine?.action === "update" &&
      (changedAttributes(machine).some((key) => restartsFor.includes(key)) ||
        own.some(({ action, before }) => action === "delete" && before?.stop_instance_before_detaching));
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

const refusal = /Instance cannot be destroyed|member of the [\w ]+ quorum|is at LUN/;

/** The plan, or undefined if Terraform refuses it for one of the reasons that `muster diff` knows. */
export async function planUnlessRefused(rig: Rig): Promise<Change[] | undefined> {
  try {
    return await rig.plan();
  } catch (error) {
    if (!refusal.test(String(error).replace(/\s+/g, " "))) throw error;
    return undefined;
  }
}

/** What the plan would be if nothing refused it. */
async function planUnchecked(rig: Rig): Promise<Change[]> {
  const file = join(rig.terraform.directory, "cdk.tf.json");
  const checks = ["prevent_destroy", "precondition", "postcondition"];
  const json = readFileSync(file, "utf8");
  try {
    writeFileSync(file, JSON.stringify(JSON.parse(json, (key, value) => (checks.includes(key) ? undefined : value))));
    return await rig.plan();
  } finally {
    writeFileSync(file, json);
  }
}

/** Holds `muster diff` against the real plan of the rig's present file, and returns that plan unless it is refused. */
export async function expectDiffAgreesWithPlan(rig: Rig, before: Cluster, reading: PlanReading) {
  const after = rig.file.cluster();
  const { hosts, disks, refused } = diffClusters(before, after);
  const changes = [...hosts, ...disks];
  const plan = await planUnlessRefused(rig);
  expect({ refused }).toEqual({ refused: plan === undefined });
  const unguarded = plan ?? (await planUnchecked(rig));
  const foreseen = Object.fromEntries(changes.map(({ id, action }) => [id, action]));
  const planned = readPlan(unguarded, before, after, reading);
  const lines = unguarded.map(
    (change) => `${change.action} ${change.address} ${change.action === "update" ? changedAttributes(change) : ""}`,
  );
  expect({ outcome: foreseen, lines }).toEqual({ outcome: planned, lines });
  return plan;
}
