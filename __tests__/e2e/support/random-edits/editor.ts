import type { Cluster, Host } from "../../../../model/cluster";
import type { FileSettings } from "../../../../rig/environment-file";
import type { Rig } from "../../../../rig/rig";
import { expectDiffAgreesWithPlan, type PlanReading } from "../agreement";
import { diskIds, hostsIn, summary } from "../rig";
import { Ledger } from "./ledger";

export type Outcome = "deployed" | "refused by check" | "refused by the plan" | "stopped by readiness";

export interface Edit {
  /** For the log. */
  what: string;
  change(file: FileSettings): unknown;
  /** The hosts that it names. No other may be in the plan. */
  names?: readonly Pick<Host, "id">[];
  /** The hosts and disks that it gives up in words, by id. */
  givesUp?: readonly string[];
  /** It is a mistake that `check` must find. */
  isInvalid?: boolean;
  /** Its outcome depends on whose key deploys, which `muster diff` cannot know. */
  dependsOnKey?: boolean;
}

export function isProtected({ settings }: Host) {
  return settings.protect && settings.stateful === true;
}

/** What a file leaves free to go, by id. */
function unprotected({ hosts }: Cluster): string[] {
  return hosts.flatMap((host) => [
    ...(isProtected(host) ? [] : [host.id]),
    ...host.disks.filter(({ settings }) => settings.scratch || !host.settings.protect).map(({ id }) => id),
  ]);
}

export function settingsOf(file: FileSettings, { pool, number }: Host): FileSettings {
  return ((file.pools[pool.name].hosts ??= {})[number] ??= {});
}

/** A disk that is left raw loses the mark that lets Muster format it. `muster diff` counts that as its host's change. */
function withoutMarks(reading: PlanReading): PlanReading {
  const rawDisks = ({ hosts, settings }: Cluster) =>
    hosts.flatMap(({ disks }) => disks.flatMap((disk) => (disk.settings.mount && settings.readiness ? [] : disk.id)));
  return {
    ...reading,
    correct(outcome, plan, before, after) {
      const unmarked = rawDisks(after).filter((id) => outcome[id] === "changed" && !rawDisks(before).includes(id));
      const rest = Object.fromEntries(Object.entries(outcome).filter(([id]) => !unmarked.includes(id)));
      return reading.correct?.(rest, plan, before, after) ?? rest;
    },
  };
}

/** Deploys one edit after another, and holds each to what a user relies on. */
export class Editor {
  readonly ledger: Ledger;
  private edits = 0;

  constructor(
    readonly rig: Rig,
    private readonly reading: PlanReading,
  ) {
    this.ledger = new Ledger(rig);
  }

  get cluster(): Cluster {
    return this.rig.file.cluster();
  }

  async deployFirst() {
    await this.rig.apply();
    await this.ledger.note(this.cluster, true);
    await this.ledger.expectAllReadable(this.cluster);
  }

  /** One that is not deployed is undone. `asOperator` takes the operator's key back from whoever tried it. */
  async try(edit: Edit, asOperator = () => {}): Promise<Outcome> {
    const [file, before, disks] = [this.rig.file.read(), this.cluster, await diskIds(this.rig)];
    // Jest says nothing until the file ends, and a failure is understood only from the edits before it.
    process.stderr.write(`Edit ${++this.edits}: ${edit.what}\n`);
    if (!edit.dependsOnKey) await this.ledger.writeFreshFiles(before);
    const outcome = await this.deploy(edit, before);
    process.stderr.write(`  ${outcome}\n`);
    asOperator();
    if (outcome !== "deployed") await this.putBack(file, before, outcome);

    const after = this.cluster;
    const lost = await this.ledger.note(after, after.settings.readiness);
    // A host that stays in the file is replaced only in words.
    const free = unprotected(before).filter((id) => !after.hosts.some((host) => host.id === id));
    const mayGo = outcome === "deployed" ? [...(edit.givesUp ?? []), ...free] : [];
    expect({ lost: lost.filter((id) => !mayGo.includes(id)) }).toEqual({ lost: [] });

    const idsOf = ({ hosts }: Cluster) => hosts.flatMap((host) => host.disks.map(({ id }) => id));
    const left = await diskIds(this.rig);
    const dropped = idsOf(before).filter((id) => !idsOf(after).includes(id));
    expect(disks.filter((id) => !left.includes(id))).toHaveLength(dropped.length);

    const runs = await this.ledger.expectAllReadable(after);
    for (const host of after.settings.readiness ? after.hosts : []) {
      // One that was made while readiness was off counts as live too.
      const earlier = before.hosts.find(({ id }) => id === host.id && !lost.includes(id));
      const isAsked = !earlier || host.settings.rerunSteps > earlier.settings.rerunSteps;
      expect({ host: host.id, stepRuns: runs[host.id] }).toEqual({ host: host.id, stepRuns: isAsked ? 1 : 0 });
    }
    return outcome;
  }

  async deploys(edit: Edit) {
    expect(await this.try(edit)).toBe("deployed");
  }

  private async deploy(edit: Edit, before: Cluster): Promise<Outcome> {
    const { rig } = this;
    if (edit.isInvalid) {
      expect(() => rig.edit(edit.change)).toThrow(/lab\.yaml:\d+/);
      return "refused by check";
    }
    rig.edit(edit.change);
    const plan = edit.dependsOnKey
      ? await rig.plan().catch((error) => expect(String(error)).toMatch(/precondition failed/))
      : await expectDiffAgreesWithPlan(rig, before, withoutMarks(this.reading));
    if (!plan) return "refused by the plan";
    const unnamed = hostsIn(plan).filter((id) => !edit.names?.some((host) => host.id === id));
    expect({ unnamed, plan: summary(plan) }).toMatchObject({ unnamed: [] });

    const { exitCode, output } = await rig.terraform.attempt("apply", "plan");
    if (exitCode === 0) return "deployed";
    const hasReason = edit.dependsOnKey || this.ledger.isInTheWayOf(this.cluster);
    if (!hasReason || !output.includes("NOT READY")) throw new Error(`The deploy failed:\n${output.slice(-6000)}`);
    return "stopped by readiness";
  }

  private async putBack(file: FileSettings, before: Cluster, outcome: Outcome) {
    // A disk that the stopped deploy made is guarded by now.
    const hosts = outcome === "stopped by readiness" ? this.cluster.hosts : [];
    for (const host of hosts) {
      const earlier = before.hosts.find(({ id }) => id === host.id)!;
      const added = host.disks.filter(({ id }) => !earlier.disks.some((disk) => disk.id === id));
      for (const { name } of added) (settingsOf(file, host).disks ??= {})[name] = "removed";
    }
    this.rig.file.write(file);
    this.rig.synth();
    if (outcome === "stopped by readiness") await this.rig.apply();
  }
}
