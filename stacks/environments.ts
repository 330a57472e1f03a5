import { rmSync } from "node:fs";
import { join } from "node:path";
import type { App } from "cdktf";
import type { Cluster } from "../model/cluster";
import { listEnvironments, orphanedStates } from "../model/project";
import { UserError } from "../model/report";
import { loadAloud } from "../profiles/environments";
import { ClusterStack } from "./cluster-stack";

export interface AddedEnvironments {
  readonly stacks: readonly ClusterStack[];
  /** The names of the environments that were left out. */
  readonly broken: readonly string[];
}

function tryStack(app: App, cluster: Cluster): ClusterStack | undefined {
  try {
    return new ClusterStack(app, cluster);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    console.error(error.message);
    app.node.tryRemoveChild(cluster.name);
    return undefined;
  }
}

/**
 * Adds a stack for each environment file. A broken file is printed and left out, because the app is never told
 * which stack is wanted, and an error would stop them all.
 */
export function addEnvironments(app: App): AddedEnvironments {
  const environments = loadAloud(listEnvironments());
  for (const warning of orphanedStates(environments)) console.error(warning);
  const added = { stacks: [] as ClusterStack[], broken: [] as string[] };
  for (const { name, cluster } of environments) {
    const stack = cluster && tryStack(app, cluster);
    if (stack) {
      added.stacks.push(stack);
    } else {
      added.broken.push(name);
      // An earlier synth's JSON would otherwise pass for this file's.
      rmSync(join(app.outdir, "stacks", name, "cdk.tf.json"), { force: true });
    }
  }
  return added;
}
