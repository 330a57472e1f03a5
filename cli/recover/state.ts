// Terraform's state file, version 4. `terraform import` would take a run of the whole stack for each resource,
// and would leave out what the cloud never tells again, such as first-boot data.
import { randomUUID } from "node:crypto";
import type { Values } from "./finder";
import type { PlannedChange, ShownResource } from "./scratch-stack";

interface Instance {
  readonly index_key?: string | number;
  readonly deposed?: string;
  readonly status?: "tainted";
  readonly schema_version: number;
  readonly attributes: Values;
}

interface Resource extends Pick<ShownResource, "mode" | "type" | "name"> {
  readonly module?: string;
  readonly provider: string;
  instances: Instance[];
}

export interface State {
  readonly version: number;
  readonly lineage: string;
  serial: number;
  readonly resources: Resource[];
}

/** `pulled` is empty before a first deploy has saved anything. */
export function parseState(pulled: string): State {
  const state = JSON.parse(pulled.trim() || "{}") as Partial<State>;
  return { version: 4, serial: 0, resources: [], ...state, lineage: state.lineage || randomUUID() };
}

function resourceAt(state: State, { type, name }: Pick<Resource, "type" | "name">): Resource | undefined {
  return state.resources.find((it) => it.mode === "managed" && !it.module && it.type === type && it.name === name);
}

/** Drops the entry of a resource that is gone, which would stand in the way of its successor. */
export function forget(state: State, change: PlannedChange): void {
  const resource = resourceAt(state, change);
  if (resource) resource.instances = resource.instances.filter((it) => it.deposed || it.index_key !== change.index);
}

/** What a finished create would have recorded: the planned values, and the real ones where the plan had none. */
export function asCreated(found: unknown, planned: unknown, unknown: unknown): unknown {
  if (unknown === true || planned === null || planned === undefined) return found ?? null;
  if (!JSON.stringify(unknown ?? false).includes("true")) return planned;
  const merge = (key: string | number): unknown =>
    asCreated((found as Values | null)?.[key], (planned as Values)[key], (unknown as Values)[key]);
  if (Array.isArray(planned)) return planned.map((_, index) => merge(index));
  return Object.fromEntries(Object.keys({ ...(found as Values), ...planned }).map((key) => [key, merge(key)]));
}

export function record(state: State, found: ShownResource, { change }: PlannedChange, isTainted: boolean): void {
  const { mode, type, name, index, schema_version, provider_name, values } = found;
  if (!resourceAt(state, found)) {
    state.resources.push({ mode, type, name, provider: `provider["${provider_name}"]`, instances: [] });
  }
  resourceAt(state, found)?.instances.push({
    index_key: index,
    status: isTainted ? "tainted" : undefined,
    schema_version,
    attributes: asCreated(values, change.after, change.after_unknown) as Values,
  });
}
