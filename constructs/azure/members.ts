import { Construct } from "constructs";
import type { Cluster, Host, Pool } from "../../model/cluster";
import { leadersOf } from "../../model/platforms/azure/layout";
import { azureSettings } from "../../model/platforms/azure/settings";
import { addressOf, local, pin, RawBlocks } from "../elements";
import { TerraformData } from "../terraform-data";
import { interpolate, quoted } from "../text";
import { condition, remember } from "./records";

export interface MembersProps {
  readonly cluster: Cluster;
  readonly pool: Pool;
  /** The scale set's address. */
  readonly set: string;
  /** Expressions for the provider's list of members, as the plan finds it and as the apply leaves it. */
  readonly before: string;
  readonly after: string;
}

/** The member that stands for one host. Both texts are bare expressions. */
export interface Slot {
  readonly host: Host;
  /** The VM id. It is known at plan unless the member is new, so that a change to the set disturbs no other host. */
  readonly id: string;
  /** An object of `id`, `name`, `private_address`, `public_address` and `zone`. */
  readonly member: string;
}

/** Sorts as text in the order of the numbers. */
const sortKey = 'format("%010d", each.instance_id)';
const hasAddress = 'each.private_ip_address != ""';
const description =
  '{ id = each.virtual_machine_id, name = replace(each.name, "_", "-"), ' +
  "private_address = each.private_ip_address, public_address = each.public_ip_address, zone = each.zone }";

/** Keeps the files whole, with an address that reaches nobody: a lost member's own may be another's by now. */
function missing(id: string, name: string): string {
  return `{ id = ${id}, name = ${name}, private_address = "missing.invalid", public_address = "missing.invalid", zone = "" }`;
}

function withId(members: string, id: string): string {
  return `[for member in ${members} : member if member.id == ${id}][0]`;
}

function listing(members: string): string {
  return interpolate(
    `coalesce(join(", ", [for member in ${members} : "\${member.id} (\${member.name})"]), "there is none")`,
  );
}

/**
 * Matches a set's members to its pool's hosts. A leader stays with the member that the state records for it.
 * The other hosts are alike, and take the remaining members by instance id, those that this deploy adds last.
 */
export class Members extends Construct {
  readonly slots: Slot[] = [];
  /** The address of a resource that fails unless every host has its member. */
  readonly gate: string;
  private readonly all: string;
  /** The members that no leader holds. */
  private free: string;
  private readonly losses: { id: string; message: string }[] = [];

  constructor(
    scope: Construct,
    id: string,
    private readonly props: MembersProps,
  ) {
    super(scope, id);
    const { cluster, pool, before, after } = props;
    const prefix = `pool_${pool.name}`;
    const known = this.local(
      `${prefix}_known`,
      `values({ for each in ${before} : ${sortKey} => each.virtual_machine_id if ${hasAddress} })`,
    );
    const newLast = `"\${contains(${known}, each.virtual_machine_id) ? 0 : 1}\${${sortKey}}"`;
    this.all = this.local(
      `${prefix}_members`,
      `values({ for each in ${after} : ${newLast} => ${description} if ${hasAddress} })`,
    );
    const named = Object.values(azureSettings.of(pool).leaders).map((each) => each.toLowerCase());
    this.free = this.local(
      `${prefix}_free`,
      `[for member in ${this.all} : member if !contains(${JSON.stringify(named)}, member.id)]`,
    );

    for (const host of leadersOf(cluster, pool)) this.slots.push(this.leader(host));
    const leaderIds = `[${this.slots.map((slot) => slot.id).join(", ")}]`;
    const knownFree = this.local(`${prefix}_known_free`, `[for id in ${known} : id if !contains(${leaderIds}, id)]`);
    for (const [index, host] of pool.hosts.slice(this.slots.length).entries()) {
      const member = this.local(
        `${host.id}_member`,
        `try(${this.free}[${index}], ${missing('"missing"', quoted(`${host.name}-missing`))})`,
      );
      this.slots.push({ host, member, id: this.local(`${host.id}_id`, `try(${knownFree}[${index}], ${member}.id)`) });
    }
    this.gate = this.checkWhole(prefix, leaderIds);
  }

  private local(name: string, expression: string): string {
    return local(this, name, interpolate(expression));
  }

  private leader(host: Host): Slot {
    const { pool, set } = this.props;
    const named = azureSettings.of(pool).leaders[host.number]?.toLowerCase();
    const setting = `pools.${pool.name}.azure.leaders.${host.number}`;
    const who = `Host ${host.number} of pool ${pool.name} (${host.roles.join(", ")})`;

    const candidate = named ? withId(this.all, quoted(named)) : `${this.free}[0]`;
    const record = remember(this, `${host.id}_leader`, interpolate(`try(${candidate}, null)`));
    record.addOverride("triggers_replace", interpolate(`${set}.unique_id`));
    const lacking = named
      ? `${setting} names no member of the set. Write one of these VM ids: ${listing(this.all)}.`
      : `${who} has no member, and the set has none to spare. Add one by raising the pool's count, and deploy again.`;
    record.addOverride("lifecycle.precondition", [condition(`can(${candidate})`, lacking)]);

    const recorded = `${addressOf(record)}.output`;
    const id = named ? quoted(named) : `${recorded}.id`;
    const member = this.local(`${host.id}_member`, `try(${withId(this.all, id)}, ${missing(id, `${recorded}.name`)})`);
    this.free = this.local(`${host.id}_free`, `[for member in ${this.free} : member if member.id != ${id}]`);
    const lost = named ? `the member ${named}` : `${interpolate(`${recorded}.name`)} (${interpolate(id)})`;
    const message = `${who} was ${lost}, which is gone. Its roles were not moved. To hand them over, set ${setting} to`;
    this.losses.push({ id, message });
    return { host, id, member };
  }

  private checkWhole(prefix: string, leaderIds: string): string {
    const { name, hosts } = this.props.pool;
    const leadersLive = this.losses.map(({ id, message }) =>
      condition(`contains(${this.all}[*].id, ${id})`, `${message} the VM id of a free member: ${listing(this.free)}.`),
    );
    const leadersDiffer = condition(
      `length(distinct(${leaderIds})) == ${this.losses.length}`,
      `pools.${name}.azure.leaders names a member that another host holds. Name a free one: ${listing(this.free)}.`,
    );
    const namedCount = Object.keys(azureSettings.of(this.props.pool).leaders).length;
    const mayClash = namedCount > 0 && namedCount < this.losses.length;
    const isFull = `length(${this.all}) >= ${hosts.length}`;
    const shortage =
      `The scale set of pool ${name} lists ${interpolate(`length(${this.all})`)} members with an address, not ${hosts.length}. ` +
      "Delete any that failed and deploy again, or lower count.";
    new RawBlocks(this, "check", { check: { [`${prefix}_is_full`]: { assert: [condition(isFull, shortage)] } } });
    // timestamp() is unknown until the apply, so a shortage never blocks the plan that would mend it.
    const isFullAtApply = condition(`${isFull} ? true : timestamp() == ""`, shortage);

    const gate = pin(new TerraformData(this, `${prefix}_whole`));
    gate.addOverride("lifecycle.precondition", [...leadersLive, ...(mayClash ? [leadersDiffer] : []), isFullAtApply]);
    return addressOf(gate);
  }
}
