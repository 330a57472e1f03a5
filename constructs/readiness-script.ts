// The calls that make one host ready. The functions that they call are in templates/readiness.
import { createHash } from "node:crypto";
import type { Construct } from "constructs";
import { shellWord } from "../model/formats";
import type { Step } from "../model/schema";
import { stepTitle } from "../model/steps";
import { template } from "../model/templates";
import type { Machine } from "./machine";
import { slot, slotFor } from "./text";

const defaultStepSeconds = 1800;

export function call(name: string, ...words: (string | number)[]): string {
  return [name, ...words.map(shellWord)].join(" ");
}

export function readinessFunctions(): string {
  return ["common", "first-boot", "keys", "disks", "reboot", "steps"]
    .map((name) => template(`readiness/${name}.sh`))
    .join("\n");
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

export function diskCalls(scope: Construct, { disks, isAdopted }: Machine): string[] {
  const wanted = disks.flatMap(({ disk: { name, settings } }) => (settings.mount ? [`${name}:${settings.mount}`] : []));
  // A parent is mounted before what lies below it.
  const inOrder = disks.toSorted((a, b) => (a.disk.settings.mount?.length ?? 0) - (b.disk.settings.mount?.length ?? 0));
  const mounts = inOrder.map(({ disk, devices, resource }) => {
    const { mount = "", filesystem, sizeGiB } = disk.settings;
    // A disk that is no resource of its own came with its machine.
    const unlessAdopted = isAdopted && !resource ? slot(`${isAdopted} ? "never" : "${filesystem}"`) : filesystem;
    const format = disk.adoptedId === undefined ? unlessAdopted : "never";
    return call("prepare_disk", disk.name, mount, format, sizeGiB, ...devices.map((device) => slotFor(scope, device)));
  });
  return [call("unmount_all_but", ...wanted), ...mounts];
}
