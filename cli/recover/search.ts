import { readFileSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../model/report";
import { AmbiguityError, type Cloud, holds, type PlatformRecovery, type Values, type Verdict } from "./finder";
import { escaped, LookUps } from "./look-ups";
import { type Plan, type PlannedChange, ScratchStack } from "./scratch-stack";
import { forget, record, type State } from "./state";

export interface Finding {
  readonly address: string;
  readonly id: string;
  readonly verdict: Verdict;
}

interface Candidate {
  readonly wanted: PlannedChange;
  readonly id: string;
}

function toCreate({ changes }: Plan): PlannedChange[] {
  return changes.filter(({ change }) => change.actions.join() === "create");
}

/**
 * Finds in the cloud what a plan would create, and adds it to a copy of the state. It goes in rounds, because most
 * things are known by what they belong to: a server by its port, and a port by its security group.
 */
export class Search {
  private readonly stack: ScratchStack;
  private readonly lookUps: LookUps;
  private readonly findings = new Map<string, Finding>();

  /** `scratchFolder` lies beside `stackFolder`, so that relative paths mean the same in both. */
  constructor(
    private readonly platform: PlatformRecovery,
    private readonly state: State,
    stackFolder: string,
    scratchFolder: string,
  ) {
    const json = JSON.parse(readFileSync(join(stackFolder, "cdk.tf.json"), "utf8")) as Values;
    const { required_providers } = json.terraform;
    this.stack = new ScratchStack(scratchFolder, stackFolder);
    this.stack.write("cdk.tf.json", { ...json, terraform: { required_providers } });
    const { provider, notFound } = platform;
    const base = {
      terraform: { required_providers: { [provider]: required_providers[provider] } },
      provider: { [provider]: json.provider[provider] },
    };
    this.lookUps = new LookUps(new ScratchStack(join(scratchFolder, "look-ups"), stackFolder), base, notFound);
  }

  async run(): Promise<Finding[]> {
    let plan = this.plan([]);
    for (const change of toCreate(plan)) forget(this.state, change);
    while (await this.round(plan)) plan = this.plan([], "-refresh=false");
    return [...this.findings.values()];
  }

  private plan(candidates: readonly Candidate[], ...flags: string[]): Plan {
    const imports = candidates.map(({ wanted, id }) => ({ to: wanted.address, id: escaped(id) }));
    this.stack.write("terraform.tfstate", this.state);
    this.stack.write("imports.tf.json", { import: imports });
    return this.stack.plan(imports.length > 0 ? this.platform.notFound : undefined, ...flags);
  }

  /** Whether it found anything. */
  private async round(plan: Plan): Promise<boolean> {
    const cloud = this.cloudAt(plan);
    const candidates = (await Promise.all(toCreate(plan).map((wanted) => this.candidateFor(wanted, cloud)))).flat();
    if (candidates.length === 0) return false;

    const imported = new Map(this.plan(candidates, "-refresh=false").existing.map((each) => [each.address, each]));
    const outcomes = candidates.map(async ({ wanted, id }) => {
      const { address, type, change } = wanted;
      const found = imported.get(address);
      // What the state has under another address is not lost, whatever its name.
      if (!found || holds(cloud, type, found.values.id)) return false;
      const verdict = (await this.platform.finders[type]?.judge?.(found.values, change.after, cloud)) ?? "ours";
      this.findings.set(address, { address, id, verdict });
      if (verdict !== "foreign") record(this.state, found, wanted, verdict === "unfinished");
      return verdict !== "foreign";
    });
    return (await Promise.all(outcomes)).includes(true);
  }

  private async candidateFor(wanted: PlannedChange, cloud: Cloud): Promise<Candidate[]> {
    const finder = this.platform.finders[wanted.type];
    const { after } = wanted.change;
    if (!finder || finder.needs.some((name) => after[name] === undefined)) return [];
    try {
      const id = await finder.id(after, cloud);
      return id === undefined ? [] : [{ wanted, id }];
    } catch (error) {
      if (!(error instanceof AmbiguityError)) throw error;
      throw new UserError(`${wanted.address}: ${error.message} The state is as it was.`);
    }
  }

  private cloudAt(plan: Plan): Cloud {
    const held = (wanted: string): Values[] =>
      plan.existing.filter(({ mode, type }) => mode === "managed" && type === wanted).map(({ values }) => values);
    const lacking = (wanted: string): Values[] =>
      toCreate(plan).flatMap(({ type, change }) => (type === wanted ? [change.after] : []));
    const { read, refusalOf } = this.lookUps;
    return { read, refusalOf, held, planned: (type) => [...held(type), ...lacking(type)] };
  }
}
