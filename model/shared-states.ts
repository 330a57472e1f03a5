import { stateLocation } from "./backend";
import type { Loaded } from "./load";
import type { Fault } from "./report";

/** A copied file may keep its source's workspace or key, and a deploy of either would then delete the other's hosts. */
export function refuseSharedStates(environments: readonly Loaded[]): Loaded[] {
  const locations = environments.map(({ cluster }) => cluster && stateLocation(cluster));
  return environments.map((loaded, index) => {
    const location = locations[index];
    const twin = environments.find(({ name }, other) => name !== loaded.name && locations[other] === location);
    if (location === undefined || !twin) return loaded;
    const message = `${twin.file} also keeps its state in ${location}. Give each its own workspace, key or address.`;
    const fault: Fault = { file: loaded.file, line: 1, column: 1, severity: "error", setting: "backend", message };
    return { ...loaded, cluster: undefined, faults: [fault, ...loaded.faults] };
  });
}
