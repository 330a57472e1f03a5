// Terraform cannot loop, and a reboot fails the provisioner that is connected. So a host gets a fixed list of
// connections, enough for the reboots that it may need. Each finds out on the host what is left to do, if anything.
import type { Host } from "../model/cluster";
import type { Step } from "../model/schema";
import { mentionsReboot, secretsOf } from "../model/steps";
import { rebootOf } from "./readiness-script";
import { interpolate } from "./text";

export interface Connections {
  readonly host: Host;
  readonly steps: readonly Step[];
  /** Attribute values: the lines of the script, up to its last call. */
  readonly script: readonly string[];
  /** A bare expression for whether Terraform checks the host's key. */
  readonly isVerified: string;
}

/** For a host that has just answered, or else is down and needs no waiting for. */
const briefSeconds = 10;

/** One is always spare, for a reboot that nothing in the file announces. */
function returnsNeeded({ host, steps }: Connections): number {
  const atFirstBoot = Object.entries(host.settings.cloudInit).filter((entry) => mentionsReboot(JSON.stringify(entry)));
  const announced = steps.filter((step) => rebootOf(step) !== "never").length;
  const forSecrets = secretsOf(steps).length > 0 ? 1 : 0;
  // The system has files open in these, and only a reboot moves it over to the disk.
  const forMounts = host.disks.some(({ settings }) => /^\/(?:var|home|root|tmp)\b/.test(settings.mount ?? "")) ? 1 : 0;
  return atFirstBoot.length + announced + forSecrets + forMounts + (steps.length - announced > 1 ? 2 : 1);
}

function mayFail(seconds?: number): object {
  return { on_failure: "continue", connection: seconds && { timeout: `${seconds}s` } };
}

/** In a provisioner of its own, because Terraform hides all output of one that holds a secret. */
function sendSecrets({ steps, isVerified }: Connections): object[] {
  const lines = secretsOf(steps).map((name) => `${name.toUpperCase()}:${interpolate(`base64encode(var.${name})`)}\\n`);
  const content = interpolate(`${isVerified} ? "${lines.join("")}" : "withheld"`);
  const file = { content, destination: "/run/muster/inbox/secrets", ...mayFail(briefSeconds) };
  return lines.length > 0 ? [{ file }] : [];
}

export function provisionersOf(connections: Connections): object[] {
  const connect = (purpose: string, options: object = {}): object => ({
    "remote-exec": { inline: [...connections.script, `connect ${interpolate("self.id")} ${purpose} "$@"`], ...options },
  });
  // A connection that a shutdown has cut may be followed by one that still reaches the old boot.
  const attend = (seconds?: number): object[] => [
    connect("attend", mayFail(seconds)),
    connect("outlast", mayFail(briefSeconds)),
  ];
  const secrets = sendSecrets(connections);
  // This one must succeed, so a host that is gone is waited for once, and not by every connection that follows.
  const check = [connect(secrets.length > 0 ? "check_and_expect_secrets" : "check"), ...secrets];
  return [
    ...attend(Math.ceil(connections.host.settings.ssh.timeoutSeconds / 4)),
    ...Array.from({ length: returnsNeeded(connections) - 1 }, () => [...check, ...attend()]).flat(),
    ...(secrets.length > 0 ? check : []),
    connect("conclude"),
  ];
}
