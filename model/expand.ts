import * as v from "valibot";
import type { Cluster, Disk, Host, Pool } from "./cluster";
import { isLayer, mergeLayers, valueAt, type Layer } from "./layers";
import { limits } from "./limits";
import type { Platform } from "./platform";
import type { Profile, Unresolved } from "./profile";
import type { Report, Subject } from "./report";
import type { Settings } from "./schema";
import { listSettings, type Schema } from "./setting";

export interface Expansion extends Unresolved {
  readonly platform: Platform;
  readonly profile: Profile;
  readonly schema: Schema;
  readonly report: Report;
}

function layersUnder(layer: Layer | undefined, key: string): Readonly<Record<string, Layer>> {
  return (layer?.[key] ?? {}) as Record<string, Layer>;
}

function liveNumbers({ count, retired }: Settings): number[] {
  const skipped = new Set(retired);
  const numbers: number[] = [];
  for (let number = 1; numbers.length < count; number++) if (!skipped.has(number)) numbers.push(number);
  return numbers;
}

/** Roles stack: the first hosts take every role whose count reaches them. */
function rolesAt(index: number, { roles }: Settings): string[] {
  if (Array.isArray(roles)) return roles;
  return Object.entries(roles).flatMap(([role, count]) => (count === "all" || index < count ? [role] : []));
}

function disksOf(hostId: string, { disks, protect, adopt }: Settings): Disk[] {
  return Object.entries(disks).flatMap(([name, settings]) => {
    if (settings === "removed") return [];
    const guarded = protect && !settings.scratch;
    return [{ id: `${hostId}_${name}`, name, settings, guarded, adoptedId: adopt.disks[name] }];
  });
}

function makeHost(expansion: Expansion, pool: Pool, number: number, index: number, settings: Settings): Host {
  const { profile } = expansion;
  const id = `${pool.name}_${number}`;
  const name = settings.name ?? profile.hostName({ cluster: expansion.name, pool: pool.name, number, settings });
  const roles = rolesAt(index, settings);
  const stateful = settings.stateful ?? roles.some((role) => profile.roles?.[role]?.stateful);
  const written = (...path: (string | number)[]): unknown => valueAt(expansion.file, ["pools", pool.name, ...path]);
  const host = {
    id,
    pool,
    number,
    name,
    fqdn: settings.domain ? `${name}.${settings.domain}` : name,
    roles,
    zone: settings.zones[(number - 1) % settings.zones.length],
    settings,
    disks: disksOf(id, settings),
    guarded: stateful && settings.protect,
    protectedByName: (written("hosts", number, "protect") ?? written("protect")) === true,
  };
  return host;
}

/** The innermost issues: a union reports its options' own below one that says only "no option fits". */
function innermost(
  issue: v.BaseIssue<unknown>,
  above: string[] = [],
): { path: string[]; issue: v.BaseIssue<unknown> }[] {
  const path = [...above, ...(issue.path ?? []).map(({ key }) => String(key))];
  const inner = issue.issues?.filter((option) => option.path !== undefined) ?? [];
  return inner.length > 0 ? inner.flatMap((each) => innermost(each, path)) : [{ path, issue }];
}

/** Merges layers, weakest first, and fills in the schema's defaults. */
function resolve({ schema }: Expansion, layers: readonly (Layer | undefined)[]): v.SafeParseResult<Schema> {
  // Roles are one statement about a pool, so the nearest stands alone instead of merging.
  const roles = layers.findLast((layer) => layer?.roles !== undefined)?.roles;
  return v.safeParse(schema, { ...mergeLayers(layers), roles });
}

function resolveOrReport(expansion: Expansion, subject: Subject, layers: (Layer | undefined)[]): Settings | undefined {
  const { success, output, issues } = resolve(expansion, layers);
  if (success) return output as Settings;
  const settings = listSettings(expansion.schema);
  for (const { path, issue } of issues.flatMap((each) => innermost(each))) {
    const generic = (path[0] === "disks" ? path.with(1, "*") : path).join(".");
    const declaration = settings.find((each) => each.path === generic)?.declaration;
    const missing = `is missing. Add it. ${declaration?.description ?? ""}`.trim();
    const isShared =
      path[0] !== "disks" && declaration?.levels.includes("top") && valueAt(expansion.file, path) === undefined;
    const owner = isShared && issue.input === undefined ? { pools: [] } : subject;
    expansion.report.error(owner, path.join("."), issue.input === undefined ? missing : issue.message);
  }
  return undefined;
}

function makePool(expansion: Expansion, name: string, layers: (Layer | undefined)[], own: Layer): Pool | undefined {
  const settings = resolveOrReport(expansion, { name, hosts: [] }, layers);
  if (!settings) return undefined;
  const pool = { name, settings, hosts: [] as Host[], retired: [] as Host[] };
  const hostAt = (number: number, index: number): Host[] => {
    const layer = own[number];
    const resolved = isLayer(layer) ? resolveOrReport(expansion, { pool, number }, [...layers, layer]) : settings;
    // A host's own roles are all its own, whatever its place in the pool.
    const place = isLayer(layer) && layer.roles ? 0 : index;
    return resolved ? [makeHost(expansion, pool, number, place, resolved)] : [];
  };
  pool.hosts = liveNumbers(settings).flatMap(hostAt);
  pool.retired = [...new Set(settings.retired)].flatMap((number) => hostAt(number, 0));

  const known = new Set([...liveNumbers(settings), ...settings.retired]);
  for (const number of Object.keys(own).filter((key) => !known.has(Number(key)))) {
    expansion.report.error(
      pool,
      `hosts.${number}`,
      `the pool has no host ${number}. Raise count, or remove these settings.`,
    );
  }
  if (expansion.platform.isSet?.(pool) && Object.keys(own).length > 0) {
    const remedy = "Put the settings on the pool, or give those hosts a pool of their own.";
    expansion.report.error(pool, "hosts", `the members of a set are all alike. ${remedy}`);
  }
  return pool.hosts.length === settings.count ? pool : undefined;
}

/** Expands a file's pools to hosts. Undefined when a reported fault leaves nothing sound to check. */
export function expand(expansion: Expansion): Cluster | undefined {
  const { name, platform, profile, report } = expansion;
  const top = { pools: [] };
  const overrides = profile.overrides?.(expansion);
  for (const { setting, message } of overrides?.faults ?? []) report.error(top, setting, message);
  const file = mergeLayers([expansion.file, overrides?.layer]);
  const defaults = profile.defaults({ ...expansion, file });

  const pools: (Pool | undefined)[] = [];
  let hostCount = 0;
  for (const pool of Object.keys(layersUnder(expansion.file.pools ? expansion.file : defaults, "pools"))) {
    const [standard, written] = [layersUnder(defaults, "pools")[pool], layersUnder(file, "pools")[pool]];
    hostCount += Number(written?.count ?? standard?.count ?? 1);
    if (hostCount > limits.hosts) {
      report.error(
        { name: pool, hosts: [] },
        "count",
        `passes the limit of ${limits.hosts} hosts in a file. Split the cluster.`,
      );
      return undefined;
    }
    // The role that a profile gives to any other pool would put the workload on the one exposed host.
    const general =
      pool === valueAt(file, ["ssh", "bastion", "pool"]) && !standard ? { ...defaults, roles: [] } : defaults;
    pools.push(makePool(expansion, pool, [general, standard, file, written], layersUnder(written, "hosts")));
  }
  if (!pools.every((pool) => pool !== undefined)) return undefined;
  if (pools.length === 0) {
    report.error(top, "pools", 'names no pool. Add one, such as "node: { count: 3 }".');
    return undefined;
  }

  // The top may leave a required setting to the pools, so it need not be whole: its output still has every default.
  const settings = resolve(expansion, [defaults, file]).output;
  const hosts = pools.flatMap((pool) => pool.hosts);
  return { name, platform, profile, settings: settings as Settings, pools, hosts, notes: overrides?.notes ?? [] };
}
