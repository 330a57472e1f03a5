import type { Cluster } from "../cluster";
import { firewallRules } from "../firewall";
import { summarizeRule, type PortSummary } from "../summary";
import { compareHosts, type Change } from "./hosts";
import { refusalsOf } from "./refusals";
import { removalWarning, warningsOf } from "./warnings";

export interface PortChange extends PortSummary {
  readonly action: "opened" | "closed";
}

export interface JudgedChange extends Change {
  /** Terraform will stop the plan because of it. */
  readonly refused: boolean;
}

/** What deploying one version of a file over another does, as far as the files alone can tell. */
export interface ClusterDiff {
  readonly name: string;
  readonly hosts: readonly JudgedChange[];
  readonly disks: readonly JudgedChange[];
  readonly ports: readonly PortChange[];
  readonly newHostsOnly: readonly string[];
  readonly warnings: readonly string[];
  /** Whether a host or a disk is deleted or replaced, or would be but for the guard. */
  readonly destroys: boolean;
  /** Whether Terraform will stop the plan. */
  readonly refused: boolean;
  /** Why it will, and the remedies. */
  readonly refusals: readonly string[];
}

function portChanges(action: PortChange["action"], one: Cluster | undefined, other: Cluster | undefined): PortChange[] {
  const others = new Set(other && firewallRules(other).map(({ id }) => id));
  return (one ? firewallRules(one) : [])
    .filter(({ id }) => !others.has(id))
    .map((rule) => ({ action, ...summarizeRule(rule) }));
}

/** `before` is undefined for a new file. */
export function diffClusters(before: Cluster | undefined, after: Cluster): ClusterDiff {
  const { changes: found, newHostsOnly } = compareHosts(before, after);
  const refusals = before ? refusalsOf(before, after, found) : [];
  const refusedIds = new Set(refusals.flatMap(({ ids }) => ids));
  const changes = found.map((change) => ({ ...change, refused: refusedIds.has(change.id) }));
  return {
    name: after.name,
    hosts: changes.filter(({ disk }) => disk === undefined),
    disks: changes.filter(({ disk }) => disk !== undefined),
    ports: [...portChanges("opened", after, before), ...portChanges("closed", before, after)],
    newHostsOnly,
    warnings: before ? warningsOf(before, after) : [],
    destroys: changes.some(({ action }) => action === "deleted" || action === "replaced"),
    refused: refusals.length > 0,
    refusals: [...new Set(refusals.map(({ message }) => message))],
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
    refusals: [],
  };
}
