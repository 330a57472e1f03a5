import { refuseSharedStates } from "../model/shared-states";
import type { Cluster } from "../model/cluster";
import { load, type Loaded, type Source } from "../model/load";
import { findEnvironment } from "../model/project";
import { formatFault, UserError } from "../model/report";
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

/** Loads each source, and prints its faults and notes to standard error. */
export function loadAloud(sources: readonly Source[]): Loaded[] {
  return refuseSharedStates(sources.map((source) => load(source, catalog))).map((loaded) => {
    for (const fault of loaded.faults) console.error(formatFault(fault));
    for (const note of loaded.cluster?.notes ?? []) console.error(`${loaded.file}: ${note}`);
    return loaded;
  });
}
