// What a platform tells `muster recover`: how to find each kind of resource that a plan would create.

/** A resource's or data source's attributes. Their shapes are the providers', so they have no types here. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Values = Record<string, any>;

export interface Cloud {
  /** Reads a data source. Undefined if there is no such thing. */
  read(type: string, args: Values): Promise<Values | undefined>;
  /** For a kind with no data source: makes one and deletes it again, or returns the cloud's refusal of a duplicate. */
  refusalOf(type: string, args: Values): Promise<string | undefined>;
  /** The cluster's resources of a type that are in the state, or have been found so far. */
  held(type: string): Values[];
  /** Those, and the ones that it still lacks. */
  planned(type: string): Values[];
}

/** `unfinished` is the cluster's own, but of no use as it is, so the next deploy replaces it. */
export type Verdict = "ours" | "unfinished" | "foreign";

export interface Finder {
  /** Attributes that must be known first. One that comes from another resource is known once that has been found. */
  readonly needs: readonly string[];
  /** The import id of what may be the wanted resource. */
  id(wanted: Values, cloud: Cloud): string | undefined | Promise<string | undefined>;
  /** Looks at what that id turned out to be. Without it, `id` has made sure. */
  judge?(found: Values, wanted: Values, cloud: Cloud): Verdict | Promise<Verdict>;
}

export interface PlatformRecovery {
  /** Its name under `required_providers`. */
  readonly provider: string;
  /** How the provider says that a look-up or an import found nothing. Any other error stops the search. */
  readonly notFound: RegExp;
  /** By resource type. */
  readonly finders: Readonly<Record<string, Finder>>;
}

export function holds(cloud: Cloud, type: string, id: string | number): boolean {
  return cloud.held(type).some((each) => each.id === String(id));
}

export function oursIf(condition: boolean): Verdict {
  return condition ? "ours" : "foreign";
}

/** Undefined if there is none. Choosing among several could take the wrong one, with its data. */
export function onlyOne<Id extends string | number>(ids: readonly Id[] = []): string | undefined {
  if (ids.length > 1) throw new AmbiguityError(`${ids.join(" and ")} all match. Delete those that are not in use.`);
  return ids[0]?.toString();
}

export class AmbiguityError extends Error {}
