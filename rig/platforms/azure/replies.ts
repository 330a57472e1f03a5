import type { ApiReply, ApiRequest, ApiServer } from "../../api-server";

const pageSize = 3;

/** One page of a list. Azure promises no order, so the items are mixed. */
export function page(api: ApiServer, request: ApiRequest, items: readonly unknown[]): ApiReply {
  const mixed = [1, 0].flatMap((parity) => items.filter((_, index) => index % 2 === parity).reverse());
  const size = Math.max(pageSize, Math.ceil(items.length / 4));
  const start = Number(request.query.get("$skiptoken"));
  const next = new URL(request.url, api.url);
  next.searchParams.set("$skiptoken", String(start + size));
  return {
    body: { value: mixed.slice(start, start + size), nextLink: start + size < mixed.length ? next.href : undefined },
  };
}

export const operationPath = "/operations/finished";

/** Every long-running operation here is over by the time that it is first polled. */
export function accepted(api: ApiServer): ApiReply {
  return { status: 202, headers: { "azure-asyncoperation": api.url + operationPath, "retry-after": "0" } };
}
