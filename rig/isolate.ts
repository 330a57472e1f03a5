// Cuts the rig's copy of a file loose from the user's real state, keys and machines.
import { type FileSettings, levelsOf } from "./environment-file";

/** Muster refuses to deploy from the ranges kept for documentation. These, kept for tests, take their place. */
const documentationRanges: readonly (readonly [RegExp, string])[] = [
  [/^203\.0\.113\./, "198.19.255."],
  [/^198\.51\.100\./, "198.19.254."],
  [/^192\.0\.2\./, "198.19.253."],
  [/^2001:0?db8:.*/i, "198.19.252.0/24"],
];

function deployableRange(range: string): string {
  return documentationRanges.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), range);
}

/** Whether the file states the host key of one of its own hosts. */
export function pinsHostKeys(settings: FileSettings): boolean {
  return levelsOf(settings).some(({ ssh }) => ssh?.hostKey);
}

/** Both keys are the public halves of the rig's own. */
export function isolate(settings: FileSettings, loginKey: string, hostKey: string): void {
  for (const { ssh } of levelsOf(settings)) {
    if (!ssh) continue;
    delete ssh.privateKeyFile;
    delete ssh.agent;
    if (ssh.publicKeys) ssh.publicKeys = [loginKey, ssh.publicKeys].flat();
    if (ssh.allowFrom) ssh.allowFrom = [ssh.allowFrom].flat().map(deployableRange);
    for (const machine of [ssh, ssh.bastion]) if (machine?.hostKey) machine.hostKey = hostKey;
  }
  if (settings.openshift4?.helper) settings.openshift4.helper.hostKey = hostKey;
  settings.backend = { type: "local" };
}
