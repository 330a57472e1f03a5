import { Construct } from "constructs";
import type { Cluster, Disk, Host } from "../model/cluster";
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
    const isInSet = cluster.platform.isSet?.(host.pool);
    const attributes = ["id", ...(isInSet ? [] : builderOf(cluster).restartsFor)];
    const disturbed = record(
      "disturbed_at",
      // Turning lone hosts into a set, or back, deletes one resource and makes another, which is no replacement.
      isInSet ? "set" : undefined,
      attributes.map((attribute) => `${addressOf(resource)}.${attribute}`),
    );
    // The trigger always comes to "". It is unknown, and so replaces this record, only where a plan makes a machine
    // without replacing one: the old one was deleted from outside, and the new one has yet to become ready.
    const whileMachineExists = `${isNew(disturbed)} ? "" : substr(${expressionOf(this, id)}, 0, 0)`;
    const live = record("live_since", interpolate(whileMachineExists));

    const isLive = [`!${isNew(live)}`, ...[inherit(host, disturbed) ?? []].flat()].join(" || ");
    return `(${isLive}) && (${[isNew(disturbed), ...this.stopsForDisks(host)].join(" || ")})`;
  }

  /** Bare expressions for the changes to a host's disks that stop it, none of which shows on its machine. */
  private stopsForDisks(host: Host): string[] {
    const { cluster, readyWhen } = this.props;
    const { stopsToDetach, growsLiveWithin } = cluster.platform;
    const departed = (what: string, names: readonly string[]): string =>
      countDepartures(this, `guards_${host.id}__${what}`, names, readyWhen(host));
    const idsOf = (disks: readonly Disk[]): string[] => disks.map(({ id }) => id);
    const stops = stopsToDetach ? [`${departed("disks", idsOf(disksThatStop(cluster, host)))} > 0`] : [];
    if (!growsLiveWithin || host.disks.length === 0 || cluster.platform.isSet?.(host.pool)) return stops;
    // A disk that leaves its range of sizes, and not the host, has grown out of it.
    const ranges = host.disks.map((disk) => `${disk.id}_${growsLiveWithin(host, disk)}`);
    return [...stops, `${departed("disk_sizes", ranges)} > ${departed("all_disks", idsOf(host.disks))}`];
  }
}
