import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { UserError } from "../../model/report";
import { attemptTerraform, terraform } from "../terraform";
import type { Values } from "./finder";

/** A resource or data source as `terraform show -json` lists it. */
export interface ShownResource {
  readonly address: string;
  readonly mode: "managed" | "data";
  readonly type: string;
  readonly name: string;
  readonly index?: string | number;
  readonly provider_name: string;
  readonly schema_version: number;
  readonly values: Values;
}

export interface PlannedChange extends Pick<ShownResource, "address" | "type" | "name" | "index"> {
  readonly change: { readonly actions: readonly string[]; readonly after: Values; readonly after_unknown: Values };
}

export interface Plan {
  /** All that exists, including what the plan has read or would import. */
  readonly existing: readonly ShownResource[];
  readonly changes: readonly PlannedChange[];
}

export interface Failure {
  readonly address: string | undefined;
  readonly text: string;
}

interface Event {
  readonly diagnostic?: { severity: string; summary: string; detail: string; address?: string };
}

const lockFile = ".terraform.lock.hcl";

/** A temporary Terraform folder with a local state. It borrows the providers of a stack that has been initialized. */
export class ScratchStack {
  constructor(
    private readonly folder: string,
    stackFolder: string,
  ) {
    mkdirSync(join(folder, ".terraform"), { recursive: true });
    symlinkSync(resolve(stackFolder, ".terraform", "providers"), join(folder, ".terraform", "providers"), "junction");
    // `init` has just verified the providers. With the checksums, each of many runs would read a gigabyte again.
    const locks = readFileSync(join(stackFolder, lockFile), "utf8").replace(/hashes = \[[^\]]*\]/g, "");
    writeFileSync(join(folder, lockFile), locks);
  }

  write(file: string, json: object): void {
    writeFileSync(join(this.folder, file), JSON.stringify(json));
  }

  /** Runs `plan`, `apply` or `destroy`, which go on past an error with all that does not depend on it. */
  run(subcommand: string, expected: RegExp | undefined, ...flags: string[]): Failure[] {
    const { status, stdout, stderr } = attemptTerraform(this.folder, subcommand, "-json", "-input=false", ...flags);
    const failures = stdout
      .split("\n")
      .flatMap((line) => (line.startsWith("{") ? ((JSON.parse(line) as Event).diagnostic ?? []) : []))
      .filter(({ severity }) => severity === "error")
      .map(({ address, summary, detail }) => ({ address, text: `${summary}\n${detail}`.trim() }));
    const unexpected = failures.filter(({ text }) => !expected?.test(text)).map(({ text }) => text);
    if (unexpected.length > 0 || (status !== 0 && failures.length === 0)) {
      throw new UserError(
        `terraform ${subcommand} failed, and the state is as it was:\n${unexpected.join("\n")}${stderr}`,
      );
    }
    return failures;
  }

  plan(expected: RegExp | undefined, ...flags: string[]): Plan {
    rmSync(join(this.folder, "plan"), { force: true });
    this.run("plan", expected, "-out=plan", ...flags);
    const shown = JSON.parse(terraform(this.folder, "show", "-json", "plan")) as {
      prior_state?: { values?: { root_module: { resources?: ShownResource[] } } };
      resource_changes?: PlannedChange[];
    };
    return { existing: shown.prior_state?.values?.root_module.resources ?? [], changes: shown.resource_changes ?? [] };
  }
}
