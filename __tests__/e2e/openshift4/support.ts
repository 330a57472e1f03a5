import type { OpenShiftServices } from "../../../rig/profiles/openshift4";
import type { Rig } from "../../../rig/rig";

export const domain = "oak.example.com";
export const helper = "192.0.2.10";

/** A stuck wait then fails with its reason, before the test's own limit ends it with none. */
export const deadlines = {
  openshift4: { timeouts: { bootSeconds: 300, bootstrapSeconds: 300, nodesSeconds: 300, operatorsSeconds: 300 } },
};

export function openShift(rig: Rig) {
  const { world, installDirectory } = rig.profile as OpenShiftServices;
  return { ...world, world, installDirectory };
}

export async function machineNames(rig: Rig) {
  return (await rig.standIn.machines()).map(({ name }) => name.split(".")[0]).sort();
}

export async function nodeNames(rig: Rig) {
  const nodes = await openShift(rig).kubernetes.list("/api/v1/nodes");
  return nodes.map(({ metadata }) => metadata.name.split(".")[0]);
}

/** The members of one port, as the running HAProxy reports them. */
export async function balancedTo(rig: Rig, section: string) {
  const ask = `import socket; s = socket.socket(socket.AF_UNIX); s.connect('/var/lib/haproxy/stats')
s.send(b'show servers state\\n'); print(s.makefile().read())`;
  const rows = (await rig.hosts.exec(helper, `python3 -c "${ask}"`)).split("\n").map((line) => line.split(" "));
  return rows.filter((row) => row[1] === section).map((row) => row[3]);
}

/** The output of a run that must fail, on one line because Terraform wraps its errors. */
export async function refusal(rig: Rig, subcommand = "apply") {
  const { exitCode, output } = await rig.terraform.attempt(subcommand);
  expect(exitCode).toBe(1);
  return output.replace(/^\S+ \(remote-exec\):/gm, "").replace(/\s+/g, " ");
}

/** Each later text first shows after the one before it. */
export function expectOrder(log: string, ...texts: string[]) {
  expect(texts.filter((text) => log.includes(text)).sort((a, b) => log.indexOf(a) - log.indexOf(b))).toEqual(texts);
}
