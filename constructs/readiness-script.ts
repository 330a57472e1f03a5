// The calls that make one host ready. The functions that they call are in templates/readiness.
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Construct } from "constructs";
import { shellWord } from "../model/formats";
import type { Step } from "../model/schema";
import { mentionsReboot, stepTitle } from "../model/steps";
import { packageRoot, template } from "../model/templates";
import type { Login, Machine } from "./machine";
import { slot, slotFor } from "./text";

const defaultStepSeconds = 1800;

export function call(name: string, ...words: (string | number)[]): string {
  return [name, ...words.map(shellWord)].join(" ");
}

export function readinessFunctions(): string {
  const others = readdirSync(join(packageRoot, "templates", "readiness")).filter((file) => file !== "common.sh");
  return ["common.sh", ...others.sort()].map((file) => template(`readiness/${file}`)).join("\n");
}

/** Whether Muster reboots the host after the step, the step may do so itself, or neither. */
export function rebootOf({ run = "", reboot }: Step): "after" | "maybe" | "never" {
  return reboot ? "after" : mentionsReboot(run) ? "maybe" : "never";
}

export function stepCalls(steps: readonly Step[]): string {
  const seen = new Map<string, number>();
  const calls = steps.map((step, index) => {
    const { run = "", timeoutSeconds = defaultStepSeconds, secrets = [] } = step;
    // A step is known by its text, so one that is mended after a failure counts as not yet done.
    const hash = createHash("sha256").update(run).digest("hex").slice(0, 12);
    const occurrence = (seen.get(hash) ?? 0) + 1;
    seen.set(hash, occurrence);
    const how = [timeoutSeconds, rebootOf(step), secrets.join(" ")];
    return call("run_step", index + 1, hash, occurrence, stepTitle(step), ...how, run);
  });
  return [...calls, "finish_steps"].join("\n");
}

export function describeCall(scope: Construct, machine: Machine, { user, record }: Login): string {
  const { host, name = host.name, id, adoptionId = id } = machine;
  const { ssh, rerunSteps, adopt } = host.settings;
  const byId = adopt.id === undefined ? [] : [slotFor(scope, adoptionId), adopt.id];
  const identity = machine.isAdopted ? [slot(machine.isAdopted), "true"] : byId;
  const origin = [slot(`${record}.readiness`), slot(`${record}.host_key`), ...identity];
  return call("describe", slotFor(scope, name), slot(user), ssh.timeoutSeconds, rerunSteps, ...origin);
}
