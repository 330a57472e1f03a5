import type { AzureStandIn } from "../../../rig/platforms/azure";
import type { Rig } from "../../../rig/rig";

export const azureOf = (rig: Rig) => rig.standIn as AzureStandIn;

/** Terraform wraps its messages. */
export const unwrapped = (output: string) => output.replace(/\s+/g, " ");

/** `[nodes]` of the emitted muchos.props. */
export function nodesOf(rig: Rig): Record<string, string> {
  const lines = rig.emitted.read("conf/muchos.props").split("[nodes]\n")[1]!.trim().split("\n");
  return Object.fromEntries(lines.map((line) => line.split(" = ")));
}

/** Holds the emitted hosts file against the stand-in: every machine is there, with its own addresses. */
export async function expectHostsFileIsTrue(rig: Rig) {
  const lines = rig.emitted.read(`conf/hosts/${rig.name}`).trim().split("\n");
  const machines = (await rig.standIn.machines()).map(({ name, addresses }) => [name, ...addresses].join(" "));
  expect(lines.map((line) => line.trim()).sort()).toEqual(machines.sort());
}
