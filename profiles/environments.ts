import { inspect } from "node:util";
import { refuseSharedClaims } from "../model/claims";
import type { Cluster } from "../model/cluster";
import { load, type Loaded, type Source } from "../model/load";
import { findEnvironment, refuseStrandedState } from "../model/project";
import { formatFault, UserError, type Fault } from "../model/report";
import { catalog } from "./index";

/** The cluster in a source, or a `UserError` that lists every fault. */
export function requireCluster(source: Source): Cluster {
  const { cluster, faults } = load(source, catalog);
  if (!cluster) throw new UserError(faults.map(formatFault).join("\n"));
  return cluster;
}

/** Loads an environment by its name, or by the path of its file. */
export function loadCluster(nameOrFile: string): Cluster {
  return requireCluster(findEnvironment(nameOrFile));
}

/** Makes a cluster from settings in the shape of an environment file. */
export function defineCluster(name: string, settings: object): Cluster {
  return requireCluster({ name, file: name, text: () => JSON.stringify(settings, undefined, 2) });
}

/** Whatever stopped one environment, in words. A bug keeps its stack trace. */
export function describeFailure(error: unknown): string {
  return error instanceof UserError || (error instanceof Error && "syscall" in error)
    ? error.message
    : `Muster failed on this environment, and left it out. ${inspect(error)}`;
}

function loadOrFail(source: Source): Loaded {
  try {
    return load(source, catalog);
  } catch (error) {
    const { name, file } = source;
    const fault: Fault = { file, line: 1, column: 1, severity: "error", setting: "", message: describeFailure(error) };
    return { name, file, cluster: undefined, faults: [fault], reminders: [], claims: [] };
  }
}

/** Loads each source, and holds it against the rest and against `others`. None can stop another. */
export function loadTogether(sources: readonly Source[], others: readonly Source[] = []): Loaded[] {
  return refuseSharedClaims([...sources, ...others].map(loadOrFail))
    .slice(0, sources.length)
    .map(refuseStrandedState);
}

/** The same, with faults and notes printed to standard error. */
export function loadAloud(sources: readonly Source[], others: readonly Source[] = []): Loaded[] {
  return loadTogether(sources, others).map((loaded) => {
    for (const fault of loaded.faults) console.error(formatFault(fault));
    for (const note of loaded.cluster?.notes ?? []) console.error(`${loaded.file}: ${note}`);
    return loaded;
  });
}
