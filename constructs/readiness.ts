import { Resource as NullResource } from "@cdktf/provider-null/lib/resource";
import { Construct } from "constructs";
import type { Cluster } from "../model/cluster";
import type { Step } from "../model/schema";
import { secretsOf, stepsOf } from "../model/steps";
import { addressOf, local, once, pin } from "./elements";
import type { Logins, Machine } from "./machine";
import { diskCalls, diskTriggers } from "./readiness-disks";
import { beginCall, call, readinessFunctions, stepCalls } from "./readiness-script";
import { interpolate, literal, slot } from "./text";

export interface ReadinessProps {
  readonly cluster: Cluster;
  readonly machines: readonly Machine[];
  readonly logins: Logins;
  /** A bare expression for the list of public keys. */
  readonly publicKeys: string;
}

const secretsFolder = ".muster-secrets";
/** A host that is already down needs no waiting for; the next connection does that. */
const shutdownConnectTimeout = "10s";

function remoteExec(lines: readonly string[], options: object = {}): object {
  return { "remote-exec": { inline: lines, ...options } };
}

/** In provisioners of their own, because Terraform hides all output of one that holds a secret. */
function secretProvisioners(steps: readonly Step[]): object[] {
  const secrets = secretsOf(steps);
  if (secrets.length === 0) return [];
  return [
    remoteExec([`mkdir -p ${secretsFolder} && chmod 700 ${secretsFolder}`]),
    ...secrets.map((name) => ({
      file: { content: interpolate(`var.${name}`), destination: `${secretsFolder}/${name}` },
    })),
  ];
}

/** Waits until Ansible can start on each host: login, first boot, keys, disks, steps and reboots. */
export class Readiness extends Construct {
  /** Each host's resource, by the host's id. */
  readonly resources = new Map<string, NullResource>();
  private readonly functions: string;
  private readonly sharedSteps = once((text, index) => interpolate(local(this, `steps_${index + 1}`, literal(text))));

  constructor(
    scope: Construct,
    id: string,
    private readonly props: ReadinessProps,
  ) {
    super(scope, id);
    this.functions = interpolate(local(this, "readiness_functions", literal(readinessFunctions())));
    const keys = slot(`join("\\n", ${props.publicKeys})`);
    let previousRerun: string[] = [];
    for (const machine of props.machines) {
      const { id: hostId, settings } = machine.host;
      const ready = this.run(`${hostId}_ready`, machine, this.triggers(machine), machine.reachableAfter ?? [], {
        before: ["await_first_boot", call("add_keys", keys), ...diskCalls(this, machine), "want_steps_once"],
        // Last, because later connections may still need the key that goes.
        last: [call("remove_other_keys", keys)],
      });
      this.resources.set(hostId, ready);
      if (settings.rerunSteps === 0) continue;
      const after = [addressOf(ready), ...previousRerun];
      const calls = { before: [...diskCalls(this, machine), "want_steps_again"], last: [] };
      previousRerun = [
        addressOf(this.run(`${hostId}_rerun`, machine, { run: String(settings.rerunSteps) }, after, calls)),
      ];
    }
  }

  private triggers(machine: Machine): Record<string, string> {
    const keys = interpolate(`sha256(join(",", ${this.props.publicKeys}))`);
    return { machine: machine.id, keys, ...diskTriggers(this, machine) };
  }

  /**
   * The same script runs once, and again after each reboot; markers on the host let it go on where it stopped.
   * Between two runs, a provisioner that may fail outlasts the old boot, or the next would reconnect to it.
   */
  private run(
    id: string,
    machine: Machine,
    triggers: Record<string, string>,
    dependsOn: readonly string[],
    calls: { before: string[]; last: string[] },
  ): NullResource {
    const steps = [...(machine.steps ?? []), ...stepsOf(this.props.cluster, machine.host)];
    const connection = this.props.logins.toMachine(machine);
    const begin = [this.functions, literal(beginCall(this, machine))];
    const body = [...literal(calls.before), this.sharedSteps(stepCalls(steps))];
    const reboots = steps.filter(({ reboot }) => reboot).length;
    const pass = (number: number): object =>
      remoteExec([
        ...begin,
        number === 0 ? "resume_reboot" : "confirm_reboot",
        ...body,
        ...(number === reboots ? [...literal(calls.last), "finish"] : []),
      ]);
    const awaitShutdown = remoteExec([...begin, "await_shutdown"], {
      on_failure: "continue",
      connection: { ...connection, timeout: shutdownConnectTimeout },
    });
    const passes = Array.from({ length: reboots }, (_, index) => [awaitShutdown, pass(index + 1)]).flat();

    const resource = pin(new NullResource(this, id, { triggers }));
    resource.dependsOn = dependsOn.length > 0 ? [...dependsOn] : undefined;
    resource.addOverride("connection", connection);
    resource.addOverride("provisioner", [...secretProvisioners(steps), pass(0), ...passes]);
    return resource;
  }
}
