import * as v from "valibot";
import { ApiError, type ApiReply, type ApiRequest } from "../../api-server";

// The real API's default is 100. Small pages make even a small cluster need several.
const PAGE_SIZE = 2;
// The provider reads only the first page of events, so they keep the real size.
export const EVENT_PAGE_SIZE = 100;

/** Linode's times are UTC, with no zone and no fraction. */
export function now(): string {
  return new Date().toISOString().slice(0, 19);
}

export function refuseIf(condition: unknown, reason: string, field?: string): void {
  if (condition) throw new ApiError(400, reason, field);
}

export function found<Item>(item: Item | undefined): Item {
  if (item === undefined) throw new ApiError(404, "Not found");
  return item;
}

export function bodyOf<Schema extends v.GenericSchema>(request: ApiRequest, schema: Schema): v.InferOutput<Schema> {
  const result = v.safeParse(schema, request.json());
  if (result.success) return result.output;
  throw new ApiError(400, result.issues[0].message, v.getDotPath(result.issues[0]) ?? undefined);
}

export function labelOf(minLength: number, maxLength: number, pattern: RegExp): v.GenericSchema<string> {
  return v.pipe(v.string(), v.minLength(minLength), v.maxLength(maxLength), v.regex(pattern));
}

export const dottedLabel = /^[a-zA-Z](?!.*(--|__|\.\.))[\w.-]*[a-zA-Z0-9]$/;

export const tags = v.nullish(v.array(v.pipe(v.string(), v.minLength(3), v.maxLength(50))));

export function refuseTakenLabel(label: string | undefined, others: Iterable<{ label: string }>, self?: object): void {
  const taken = [...others].some((other) => other !== self && other.label === label);
  refuseIf(taken, "Label must be unique among your resources of this kind", "label");
}

type Filter = Record<string, unknown>;

function matches(item: object, filter: Filter): boolean {
  return Object.entries(filter).every(([key, wanted]) => {
    if (key === "+and") return (wanted as Filter[]).every((part) => matches(item, part));
    if (key === "+or") return (wanted as Filter[]).some((part) => matches(item, part));
    if (key.startsWith("+order")) return true;
    return key.split(".").reduce<unknown>((value, name) => (value as Filter | null)?.[name], item) === wanted;
  });
}

/** One page of the items that pass the request's X-Filter, newest first: nothing may rely on the order of creation. */
export function pageOf(request: ApiRequest, items: Iterable<object>, pageSize = PAGE_SIZE): ApiReply {
  const filter = JSON.parse(String(request.headers["x-filter"] || "{}")) as Filter;
  const all = [...items].filter((item) => matches(item, filter)).reverse();
  const page = Number(request.query.get("page") ?? 1);
  const data = all.slice((page - 1) * pageSize, page * pageSize);
  return { body: { data, page, pages: Math.max(1, Math.ceil(all.length / pageSize)), results: all.length } };
}
