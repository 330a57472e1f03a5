import * as v from "valibot";

/**
 * What changing a setting does to machines and disks that already exist, mildest first.
 * `replace` keeps a host's data disks, unless it is a set's member; `delete` takes them too.
 */
export const effects = ["nothing", "new-hosts", "in-place", "restart", "replace", "delete"] as const;
export type Effect = (typeof effects)[number];

/** The places in a file where a setting may stand. */
export type Level = "top" | "pool" | "host";
export const anywhere: readonly Level[] = ["top", "pool", "host"];
export const topOnly: readonly Level[] = ["top"];
export const topOrPool: readonly Level[] = ["top", "pool"];
export const poolOnly: readonly Level[] = ["pool"];
export const poolOrHost: readonly Level[] = ["pool", "host"];
export const hostOnly: readonly Level[] = ["host"];

export interface Declaration {
  readonly levels: readonly Level[];
  readonly effect: Effect;
  /** One or two sentences for the reference. An optional setting says what happens without it. */
  readonly description: string;
}

export type Schema = v.GenericSchema;

/** Declares a setting. This one declaration feeds the checks, the JSON Schema, the reference and `muster diff`. */
export function setting<S extends Schema>(levels: readonly Level[], effect: Effect, schema: S, description: string): S {
  return { ...schema, declaration: { levels, effect, description } };
}

export function declarationOf(schema: Schema): Declaration | undefined {
  return (schema as { declaration?: Declaration }).declaration;
}

export type Group<E extends v.ObjectEntries> = v.OptionalSchema<
  v.ObjectSchema<E, undefined>,
  v.InferInput<v.ObjectSchema<E, undefined>>
>;

/** Settings under one key. The key may be left out; the defaults inside it still apply. */
export function group<E extends v.ObjectEntries>(entries: E): Group<E> {
  return v.optional(v.object(entries), {} as v.InferInput<v.ObjectSchema<E, undefined>>);
}

export type Resolved<E extends v.ObjectEntries> = v.InferOutput<v.ObjectSchema<E, undefined>>;

/** The settings that a platform or a profile keeps under its own key. */
export interface Section<E extends v.ObjectEntries = v.ObjectEntries, K extends string = string> {
  readonly key: K;
  readonly entries: E;
  /** The section's values for a cluster, pool, host or disk, with defaults and inheritance applied. */
  of(subject: { readonly settings: object }): Resolved<E>;
}

export function section<K extends string, E extends v.ObjectEntries>(key: K, entries: E): Section<E, K> {
  return { key, entries, of: ({ settings }) => (settings as Record<K, Resolved<E>>)[key] };
}

/** The parts of a schema that code walking it needs. */
export type Shape =
  | { readonly type: "object"; readonly entries: Readonly<Record<string, Schema>> }
  | { readonly type: "record"; readonly key: Schema; readonly value: Schema }
  | { readonly type: "array"; readonly item: Schema }
  | { readonly type: "union"; readonly options: readonly Schema[] }
  | { readonly type: "picklist"; readonly options: readonly (string | number)[] }
  | { readonly type: "literal"; readonly literal: string | number | boolean }
  | { readonly type: "string" | "number" | "boolean" | "unknown" };

export function shapeOf(schema: Schema): Shape {
  return "wrapped" in schema ? shapeOf(schema.wrapped as Schema) : (schema as unknown as Shape);
}

export interface DeclaredSetting {
  /** Dotted, with `*` for a name that the user chooses: `disks.*.sizeGiB`. */
  readonly path: string;
  readonly schema: Schema;
  readonly declaration: Declaration | undefined;
}

/** Every setting below a schema. One that lacks a declaration is listed without it, so that a test can object. */
export function listSettings(schema: Schema, path: readonly string[] = []): DeclaredSetting[] {
  const declaration = declarationOf(schema);
  const shape = shapeOf(schema);
  if (!declaration) {
    if (shape.type === "object") {
      return Object.entries(shape.entries).flatMap(([key, entry]) => listSettings(entry, [...path, key]));
    }
    if (shape.type === "record") return listSettings(shape.value, [...path, "*"]);
    if (shape.type === "union") return shape.options.flatMap((option) => listSettings(option, path));
  }
  return [{ path: path.join("."), schema, declaration }];
}
