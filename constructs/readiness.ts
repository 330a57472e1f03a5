import { Resource as NullResource } from "@cdktf/provider-null/lib/resource";
import { Construct } from "constructs";
import { bastionOf, type Cluster, type Host } from "../model/cluster";
import { quorumsOf } from "../model/quorum";
import { stepsOf } from "../model/steps";
import { addressOf, local, once, pin } from "./elements";
import type { Logins } from "./logins";
import type { Machine } from "./machine";
import { provisionersOf } from "./readiness-connections";
import { diskCalls, diskTriggers } from "./readiness-disks";
import { call, describeCall, readinessFunctions, stepCalls } from "./readiness-script";
import { interpolate, literal, slot } from "./text";

export interface ReadinessProps {
  readonly cluster: Cluster;
  readonly machines: readonly Machine[];
  readonly logins: Logins;
  /** A bare expression for the list of public keys. */
  readonly publicKeys: string;
  /** The attributes of a machine's resource whose change restarts it. */
  readonly restartsFor: readonly string[];
}

function runAfter(resource: NullResource, addresses: readonly string[]): void {
  if (addresses.length > 0) resource.dependsOn = [...(resource.dependsOn ?? []), ...addresses];
}

/** Waits until Ansible can start on each host: login, first boot, keys, disks, steps and reboots. */
export class Readiness extends Construct {
  /** Each host's resource, by the host's id. */
  readonly resources = new Map<string, NullResource>();
  private readonly functions: string;
  private readonly sharedSteps = once((text, index) => slot(local(this, `steps_${index + 1}`, literal(text))));

  constructor(
    scope: Construct,
    id: string,
    private readonly props: ReadinessProps,
  ) {
    super(scope, id);
    const keys = call("want_keys", slot(`join("\\n", ${props.publicKeys})`));
    this.functions = interpolate(local(this, "readiness_functions", literal(`${readinessFunctions()}\n${keys}`)));
    for (const machine of props.machines) this.resources.set(machine.host.id, this.makeReady(machine));
    this.awaitBastion();
    this.rerunSteps();
  }

  private makeReady(machine: Machine): NullResource {
    const { cluster, publicKeys, restartsFor } = this.props;
    const { host, id, resource, reachableAfter = [] } = machine;
    const triggers = {
      machine: id,
      keys: interpolate(`sha256(join(",", ${publicKeys}))`),
      // The host must hear of a lower value too, or it would take the next one up for done.
      rerun_steps: String(host.settings.rerunSteps),
      ...diskTriggers(this, machine),
    };
    const ready = this.run(`${host.id}_ready`, machine, triggers, "want_steps_once", ["retire_keys"]);
    runAfter(ready, reachableAfter);
    // A set's members are never restarted by a deploy.
    if (!cluster.platform.isSet?.(host.pool))
      ready.lifecycle = { replaceTriggeredBy: restartsFor.map((name) => `${addressOf(resource)}.${name}`) };
    return ready;
  }

  /** A restart of the bastion would cut every connection through it. */
  private awaitBastion(): void {
    const bastion = this.resources.get(bastionOf(this.props.cluster)?.id ?? "");
    for (const ready of this.resources.values())
      if (bastion && ready !== bastion) runAfter(ready, [addressOf(bastion)]);
  }

  /** One host at a time. A member of a quorum also waits for any other member that this deploy restarts. */
  private rerunSteps(): void {
    const { cluster, machines } = this.props;
    const members = new Set([...quorumsOf(cluster).values()].flat());
    const readinessOf = (hosts: readonly Host[]): string[] =>
      hosts.map(({ id }) => addressOf(this.resources.get(id) as NullResource));
    let previous: string[] = [];
    for (const machine of machines.filter(({ host }) => host.settings.rerunSteps > 0)) {
      const { host } = machine;
      const triggers = { run: String(host.settings.rerunSteps) };
      const rerun = this.run(`${host.id}_rerun`, machine, triggers, "want_steps_again", []);
      // The bastion's reboots must not cut off a host that is still getting ready.
      const others = host === bastionOf(cluster) ? cluster.hosts : members.has(host) ? members : [];
      runAfter(rerun, [...readinessOf([...new Set([host, ...others])]), ...previous]);
      previous = [addressOf(rerun)];
    }
  }

  private run(
    id: string,
    machine: Machine,
    triggers: Record<string, string>,
    wantSteps: string,
    last: readonly string[],
  ): NullResource {
    const { cluster, logins } = this.props;
    const { host } = machine;
    const login = logins.of(machine);
    const steps = [...(machine.steps ?? []), ...stepsOf(cluster, host)];
    const work = [
      "await_first_boot",
      "install_keys",
      ...diskCalls(this, machine),
      "install_keys",
      wantSteps,
      this.sharedSteps(stepCalls(steps)),
      ...last,
    ];
    const calls = [describeCall(this, machine, login), "work() {", ...work, "}"].join("\n");
    const script = [this.functions, interpolate(local(this, `${id}_calls`, literal(calls)))];

    const resource = pin(new NullResource(this, id, { triggers }));
    resource.addOverride("connection", logins.toMachine(machine));
    resource.addOverride(
      "provisioner",
      provisionersOf({ host, steps, script, isVerified: logins.isVerified(machine) }),
    );
    return resource;
  }
}
