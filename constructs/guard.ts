import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import type { Cluster, Host } from "../model/cluster";
import { protectionOf } from "../model/protection";
import { quorumsOf } from "../model/quorum";
import { addressOf, importedAddresses, pin, RawBlocks } from "./elements";
import type { Machine } from "./machine";
import { Quorums } from "./quorum";
import type { Readiness } from "./readiness";
import { TerraformData } from "./terraform-data";
import { interpolate } from "./text";

export interface GuardProps {
  readonly cluster: Cluster;
  readonly machines: readonly Machine[];
  readonly readiness: Readiness | undefined;
  /** Where a workload waits for its hosts itself: the resource that exists once they are ready. */
  readonly installed?: TerraformResource | undefined;
}

/** Terraform prints these names when it refuses a plan, so they carry the remedy. */
const releaseWords = "to_let_it_go_list_the_host_in_retired_or_mark_the_disk_removed";
const guardId = `guards_data__${releaseWords}_or_set_protect_false`;
const byNameGuardId = `guards_what_said_protect_true__${releaseWords}`;
const hostWitnessId = (id: string): string => `guards_${id}__to_replace_it_set_stateful_false_on_that_host`;
const witnessId = (id: string): string => `guards_${id}__to_replace_it_set_protect_false`;

const guardOfFormat1 =
  "terraform_data.guards_data__to_delete_list_the_host_in_retired_or_mark_the_disk_removed_or_set_protect_false";

/** Refuses a plan that deletes or replaces a data disk or a stateful host, or that takes a quorum down. */
export class Guard extends Construct {
  /** The resource that refuses deletions under this file. */
  readonly resource: TerraformData;
  private readonly moved: { from: string; to: string }[] = [];

  constructor(
    scope: Construct,
    id: string,
    private readonly props: GuardProps,
  ) {
    super(scope, id);
    const { cluster, machines, readiness, installed } = props;
    this.resource = this.watchForDeletion();
    this.watchForReplacement(scope);
    new Quorums(this, "quorums", {
      cluster,
      machines,
      readyWhen: (host) => [readiness?.resources.get(host.id) ?? installed ?? []].flat().map(addressOf),
      inherit: (host, disturbed) => this.inherit(host, disturbed),
    });
    new RawBlocks(this, "moved", { moved: this.moved });
  }

  /**
   * `prevent_destroy` on a disk itself would vanish with its block. These two resources are always there, with an
   * instance for each guarded thing. The top of the file decides which of them is in force.
   */
  private watchForDeletion(): TerraformData {
    const { guarded, guardedByName, released } = protectionOf(this.props.cluster);
    const { protect } = this.props.cluster.settings;
    const hold = (id: string, keys: readonly string[], preventDestroy: boolean): TerraformData => {
      const resource = pin(new TerraformData(this, id, { lifecycle: { preventDestroy } }));
      resource.addOverride("for_each", interpolate(`toset(${JSON.stringify(keys)})`));
      return resource;
    };
    const [all, byName] = [hold(guardId, guarded, protect), hold(byNameGuardId, guardedByName, !protect)];
    const inForce = protect ? all : byName;
    this.moved.push({ from: guardOfFormat1, to: addressOf(inForce) });
    // An instance that moves to an address with no block is no longer protected, and is dropped.
    for (const key of released)
      this.moved.push({ from: `${addressOf(inForce)}["${key}"]`, to: `terraform_data.released_${key}` });
    return inForce;
  }

  /**
   * Moves `prevent_destroy` from each machine and disk to a witness: a resource that is made after it, and replaced
   * whenever it is. A create that fails leaves a tainted resource, which the next deploy must be free to replace: it
   * holds no data yet, and has no witness yet. What is not guarded has one too, so that protection holds from the
   * very deploy that brings it.
   */
  private watchForReplacement(scope: Construct): void {
    const { cluster, machines } = this.props;
    const imported = importedAddresses(scope);
    const resources = scope.node.findAll().filter(TerraformResource.isTerraformResource);
    const guardable = new Map<unknown, TerraformResource>(
      resources
        .filter((each) => each.lifecycle?.preventDestroy !== undefined)
        .map((each) => [`${addressOf(each)}.id`, each]),
    );
    const witness = (id: string, watched: readonly TerraformResource[], input?: string): TerraformData => {
      const preventDestroy = watched.some(({ lifecycle }) => lifecycle?.preventDestroy);
      // An imported resource holds data before it can have a witness, so it also keeps its own protection.
      for (const resource of watched.filter((each) => !imported.has(addressOf(each))))
        resource.lifecycle = { ...resource.lifecycle, preventDestroy: false };
      const replaceTriggeredBy = watched.map((resource) => `${addressOf(resource)}.id`);
      const lifecycle = { preventDestroy, replaceTriggeredBy, ignoreChanges: input ? ["input"] : undefined };
      return pin(new TerraformData(this, id, { input, lifecycle }));
    };

    const sets = new Set<TerraformResource>();
    const members = new Set([...quorumsOf(cluster).values()].flat());
    for (const { host, resource, disks } of machines) {
      for (const disk of disks) if (disk.resource) witness(witnessId(disk.disk.id), [disk.resource]);
      if (cluster.platform.isSet?.(host.pool)) {
        sets.add(resource);
        continue;
      }
      // A boot volume that is a resource of its own shares its machine's witness.
      const builtOn = (resource.lifecycle?.replaceTriggeredBy ?? []).flatMap((id) => guardable.get(id) ?? []);
      const made = witness(hostWitnessId(host.id), [resource, ...builtOn], host.id);
      if (host.guarded || members.has(host))
        this.moved.push({ from: `terraform_data.${witnessId(host.id)}`, to: addressOf(made) });
    }
    for (const set of sets) witness(witnessId(set.friendlyUniqueId), [set]);
  }

  /**
   * A record that is only now being made cannot see a restart. So that the first deploy over a cluster of format 1 is
   * covered too, a member's key in that guard becomes its record. Such a member has a witness with no input.
   */
  private inherit(host: Host, disturbed: TerraformData): string | undefined {
    if (this.props.cluster.platform.isSet?.(host.pool)) return undefined;
    this.moved.push({ from: `${guardOfFormat1}["${host.id}"]`, to: addressOf(disturbed) });
    return `terraform_data.${hostWitnessId(host.id)}.input == null`;
  }
}
