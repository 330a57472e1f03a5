import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Result, type RunOptions, start, type Started, succeeded } from "./process";

export type Action = "create" | "update" | "replace" | "delete" | "forget" | "import";

/** One resource in a plan. */
export interface Change {
  readonly address: string;
  readonly type: string;
  /** The logical id. */
  readonly name: string;
  readonly action: Action;
  readonly before: Readonly<Record<string, unknown>> | null;
  readonly after: Readonly<Record<string, unknown>> | null;
}

interface PlannedResource extends Pick<Change, "address" | "type" | "name"> {
  readonly change: Pick<Change, "before" | "after"> & {
    readonly actions: readonly string[];
    readonly importing?: object;
  };
}

/** Terraform, run directly in a synthesized stack's folder: the same work as cdktf's, without its start-up. */
export class Terraform {
  private initializedFor?: string;

  constructor(
    readonly directory: string,
    private readonly options: () => RunOptions & { readonly parallelism: number },
  ) {}

  /** Starts any subcommand, after `init` if the providers or the backend have changed. */
  async start(subcommand: string, ...args: string[]): Promise<Started> {
    await this.init();
    const unattended = ["-input=false", `-parallelism=${this.options().parallelism}`];
    const flags: Record<string, string[]> = {
      plan: unattended,
      apply: [...unattended, "-auto-approve"],
      destroy: [...unattended, "-auto-approve"],
    };
    return this.spawn([subcommand, ...(flags[subcommand] ?? []), ...args]);
  }

  async attempt(subcommand: string, ...args: string[]): Promise<Result> {
    return (await this.start(subcommand, ...args)).result;
  }

  async run(subcommand: string, ...args: string[]): Promise<Result> {
    return succeeded(await this.attempt(subcommand, ...args), `terraform ${subcommand}`);
  }

  /** What a deploy would change. The plan stays in the folder as `plan`. */
  async plan(...args: string[]): Promise<Change[]> {
    await this.run("plan", "-out=plan", ...args);
    const shown = JSON.parse((await this.run("show", "-json", "plan")).stdout);
    return ((shown.resource_changes ?? []) as PlannedResource[]).flatMap(({ address, type, name, change }) => {
      const action = actionOf(change);
      return action ? [{ address, type, name, action, before: change.before, after: change.after }] : [];
    });
  }

  async outputs(): Promise<Record<string, unknown>> {
    const outputs: Record<string, { value: unknown }> = JSON.parse((await this.run("output", "-json")).stdout);
    return Object.fromEntries(Object.entries(outputs).map(([name, { value }]) => [name, value]));
  }

  private async init(): Promise<void> {
    const lockFile = join(this.directory, ".terraform.lock.hcl");
    const needs = JSON.stringify(JSON.parse(readFileSync(join(this.directory, "cdk.tf.json"), "utf8")).terraform);
    if (needs !== this.initializedFor || !existsSync(lockFile)) {
      // Forgets the last backend as -reconfigure would, which the cloud backend refuses.
      for (const file of [lockFile, join(this.directory, ".terraform", "terraform.tfstate")])
        rmSync(file, { force: true });
      succeeded(await this.spawn(["init", "-input=false"]).result, "terraform init");
      this.initializedFor = needs;
    }
    // With checksums in the lock file, every command first reads each provider whole, and AWS's is over a gigabyte.
    writeFileSync(lockFile, readFileSync(lockFile, "utf8").replace(/hashes = \[[^\]]*\]/g, ""));
  }

  private spawn(args: readonly string[]): Started {
    const options = this.options();
    return start(options.env?.TERRAFORM_BINARY_NAME ?? "terraform", args, {
      ...options,
      cwd: this.directory,
      env: { TF_CLI_ARGS: "-no-color", ...options.env },
    });
  }
}

function actionOf({ actions, importing }: PlannedResource["change"]): Action | undefined {
  if (actions.length > 1) return "replace";
  if (actions[0] === "no-op" || actions[0] === "read") return importing && "import";
  return actions[0] as Action;
}
