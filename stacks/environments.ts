import { rmSync } from "node:fs";
import { join } from "node:path";
import type { App } from "cdktf";
import type { Cluster } from "../model/cluster";
import { listEnvironments, orphanedStates, projectFolder } from "../model/project";
import { describeFailure, loadAloud } from "../profiles/environments";
import { ClusterStack } from "./cluster-stack";
import { closeToOthers } from "./private-files";

export interface AddedEnvironments {
  readonly stacks: readonly ClusterStack[];
  /** The names of the environments that were left out. */
  readonly broken: readonly string[];
}

/** An earlier synth's JSON would otherwise pass for this file's. */
function removeJson(app: App, name: string): void {
  rmSync(join(app.outdir, "stacks", name, "cdk.tf.json"), { force: true });
}

/** Makes the stack so that a failure, now or in the app's synth, leaves out this stack alone. */
function tryStack(app: App, file: string, cluster: Cluster): ClusterStack | undefined {
  let hasFailed = false;
  function attempt<T>(work: () => T): T | undefined {
    try {
      return hasFailed ? undefined : work();
    } catch (error) {
      hasFailed = true;
      console.error(`${file}: ${describeFailure(error)}`);
      app.node.tryRemoveChild(cluster.name);
      Reflect.deleteProperty(app.manifest.stacks, cluster.name);
      removeJson(app, cluster.name);
      return undefined;
    }
  }
  const stack = attempt(() => new ClusterStack(app, cluster));
  if (!stack) return undefined;
  const [prepare, synthesizer] = [stack.prepareStack.bind(stack), stack.synthesizer];
  stack.prepareStack = (): void => attempt(prepare);
  stack.synthesizer = { synthesize: (session): void => attempt(() => synthesizer.synthesize(session)) };
  return stack;
}

/** It may hold the states of files that are broken, renamed or on another backend by now. */
function closeStateFolder(): void {
  try {
    closeToOthers(join(projectFolder(), "state"));
  } catch (error) {
    console.error(`warning: other users can read state/. ${describeFailure(error)}`);
  }
}

/**
 * Adds a stack for each environment file. A broken file is printed and left out, because the app is never told
 * which stack is wanted, and an error would stop them all.
 */
export function addEnvironments(app: App): AddedEnvironments {
  closeStateFolder();
  const environments = loadAloud(listEnvironments());
  for (const warning of orphanedStates(environments)) console.error(warning);
  const added = { stacks: [] as ClusterStack[], broken: [] as string[] };
  for (const { name, file, cluster } of environments) {
    const stack = cluster && tryStack(app, file, cluster);
    if (stack) {
      added.stacks.push(stack);
    } else {
      added.broken.push(name);
      removeJson(app, name);
    }
  }
  return added;
}
