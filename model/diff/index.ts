import type { Cluster } from "../cluster";
import { firewallRules } from "../firewall";
import { summarizeRule, type PortSummary } from "../summary";
import { compareHosts, droppedKeys, type Change } from "./hosts";
import { removalWarning, warningsOf } from "./warnings";

export interface PortChange extends PortSummary {
  readonly action: "opened" | "closed";
}

/** What deploying one version of a file over another does, as far as the files alone can tell. */
export interface ClusterDiff {
  readonly name: string;
  readonly hosts: readonly Change[];
  readonly disks: readonly Change[];
  readonly ports: readonly PortChange[];
  readonly newHostsOnly: readonly string[];
  readonly warnings: readonly string[];
  /** Whether a host or a disk is deleted or replaced, or would be but for the guard. */
  readonly destroys: boolean;
  /** Whether the guard will stop the plan. */
  readonly refused: boolean;
}

function portChanges(action: PortChange["action"], one: Cluster | undefined, other: Cluster | undefined): PortChange[] {
  const others = new Set(other && firewallRules(other).map(({ id }) => id));
  return (one ? firewallRules(one) : [])
    .filter(({ id }) => !others.has(id))
    .map((rule) => ({ action, ...summarizeRule(rule) }));
}

/** `before` is undefined for a new file. */
export function diffClusters(before: Cluster | undefined, after: Cluster): ClusterDiff {
  const { changes, newHostsOnly } = compareHosts(before, after);
  return {
    name: after.name,
    hosts: changes.filter(({ disk }) => disk === undefined),
    disks: changes.filter(({ disk }) => disk !== undefined),
    ports: [...portChanges("opened", after, before), ...portChanges("closed", before, after)],
    newHostsOnly,
    warnings: before ? warningsOf(before, after, changes) : [],
    destroys: changes.some(({ action }) => action === "deleted" || action === "replaced"),
    refused: changes.some(({ refused }) => refused) || (before !== undefined && droppedKeys(before, after).size > 0),
  };
}

export function diffRemoval(name: string): ClusterDiff {
  return {
    name,
    hosts: [],
    disks: [],
    ports: [],
    newHostsOnly: [],
    warnings: [removalWarning],
    destroys: false,
    refused: false,
  };
}
