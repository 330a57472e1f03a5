// The calls that make one host ready. The functions that they call are in templates/readiness.
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Construct } from "constructs";
import { shellWord } from "../model/formats";
import type { Step } from "../model/schema";
import { stepTitle } from "../model/steps";
import { packageRoot, template } from "../model/templates";
import type { Machine } from "./machine";
import { slot, slotFor } from "./text";

const defaultStepSeconds = 1800;

export function call(name: string, ...words: (string | number)[]): string {
  return [name, ...words.map(shellWord)].join(" ");
}

export function readinessFunctions(): string {
  const others = readdirSync(join(packageRoot, "templates", "readiness")).filter((file) => file !== "common.sh");
  return ["common.sh", ...others.sort()].map((file) => template(`readiness/${file}`)).join("\n");
}

export function stepCalls(steps: readonly Step[]): string {
  const calls = steps.map((step, index) => {
    const { run = "", reboot = false, timeoutSeconds = defaultStepSeconds, secrets = [] } = step;
    // The text is part of the marker, so that a step mended after a failure counts as not yet done.
    const marker = `${index + 1}-${createHash("sha256").update(run).digest("hex").slice(0, 12)}`;
    return call(
      "run_step",
      marker,
      stepTitle(step),
      timeoutSeconds,
      reboot ? "reboot" : "stay",
      secrets.join(" "),
      run,
    );
  });
  return [...calls, "finish_steps"].join("\n");
}

export function beginCall(scope: Construct, machine: Machine): string {
  const { host, name = host.name, id, adoptionId = id } = machine;
  const { ssh, rerunSteps, adopt } = host.settings;
  const byId = adopt.id === undefined ? [] : [slotFor(scope, adoptionId), adopt.id];
  const identity = machine.isAdopted ? [slot(machine.isAdopted), "true"] : byId;
  return call("begin", slotFor(scope, name), ssh.user, ssh.timeoutSeconds, rerunSteps, ...identity);
}
