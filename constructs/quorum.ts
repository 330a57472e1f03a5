import { Construct } from "constructs";
import type { Cluster, Host } from "../model/cluster";
import { disksThatStop, quorumRefusal, quorumsOf } from "../model/quorum";
import { builderOf } from "./builders";
import { countDepartures, isNow, planTime } from "./departures";
import { addressOf, pin } from "./elements";
import type { Machine } from "./machine";
import { TerraformData } from "./terraform-data";
import { expressionOf, interpolate, literal, quoted, slot } from "./text";

export interface QuorumsProps {
  readonly cluster: Cluster;
  readonly machines: readonly Machine[];
  /** The addresses of what shows that a host is ready. */
  readyWhen(host: Host): string[];
  /** Lets a record of format 1 become `disturbed`. Returns a bare expression for whether there was one, if there can be. */
  inherit(host: Host, disturbed: TerraformData): string | undefined;
}

/**
 * Refuses a plan that takes down more than one live member of a quorum. Ordering the members instead would also slow
 * their creation, and could not wait for one to rejoin before the next goes.
 */
export class Quorums extends Construct {
  constructor(
    scope: Construct,
    id: string,
    private readonly props: QuorumsProps,
  ) {
    super(scope, id);
    const quorums = quorumsOf(props.cluster);
    if (quorums.size === 0) return;
    const members = new Set([...quorums.values()].flat());
    const goesDown = new Map(
      props.machines.filter(({ host }) => members.has(host)).map((machine) => [machine.host, this.watch(machine)]),
    );

    const precondition = [...quorums].map(([name, hosts]) => {
      const down = `compact([${hosts.map((host) => `${goesDown.get(host)} ? ${quoted(host.name)} : ""`).join(", ")}])`;
      const gone = countDepartures(
        this,
        `guards_quorum__members_of_${name.toLowerCase().replace(/\W/g, "_")}`,
        hosts.map((host) => host.id),
        hosts.flatMap(props.readyWhen),
      );
      const who = `join(", ", concat(${down}, ${gone} > 0 ? [format("%d that the file no longer lists", ${gone})] : []))`;
      return {
        condition: interpolate(`length(${down}) + ${gone} <= 1`),
        errorMessage: literal(quorumRefusal(name, slot(who))),
      };
    });
    pin(new TerraformData(this, "guards_quorum__one_host_at_a_time", { lifecycle: { precondition } }));
  }

  /** Returns a bare expression for whether this plan takes down a host that was ready. */
  private watch({ host, id, resource }: Machine): string {
    const { cluster, readyWhen, inherit } = this.props;
    const record = (name: string, triggersReplace?: string, replaceTriggeredBy?: string[]): TerraformData => {
      const lifecycle = { ignoreChanges: ["input"], replaceTriggeredBy };
      const made = new TerraformData(this, `guards_${host.id}__${name}`, {
        input: planTime,
        triggersReplace,
        lifecycle,
      });
      made.dependsOn = readyWhen(host);
      return pin(made);
    };
    const isNew = (made: TerraformData): string => isNow(`${addressOf(made)}.input`);

    // Made anew when the machine is restarted or replaced. Until the host is ready again, it counts as down.
    const attributes = ["id", ...(cluster.platform.isSet?.(host.pool) ? [] : builderOf(cluster).restartsFor)];
    const disturbed = record(
      "disturbed_at",
      undefined,
      attributes.map((attribute) => `${addressOf(resource)}.${attribute}`),
    );
    // The trigger always comes to "". It is unknown, and so replaces this record, only where a plan makes a machine
    // without replacing one: the old one was deleted from outside, and the new one has yet to become ready.
    const whileMachineExists = `${isNew(disturbed)} ? "" : substr(${expressionOf(this, id)}, 0, 0)`;
    const live = record("live_since", interpolate(whileMachineExists));

    const isLive = [`!${isNew(live)}`, ...[inherit(host, disturbed) ?? []].flat()].join(" || ");
    const reasons = [isNew(disturbed)];
    if (cluster.platform.stopsToDetach) {
      const disks = disksThatStop(cluster, host).map((disk) => disk.id);
      reasons.push(`${countDepartures(this, `guards_${host.id}__disks`, disks, readyWhen(host))} > 0`);
    }
    return `(${isLive}) && (${reasons.join(" || ")})`;
  }
}
