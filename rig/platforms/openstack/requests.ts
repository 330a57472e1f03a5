import * as v from "valibot";
import { ApiError, type ApiReply, type ApiRequest, type ApiServer } from "../../api-server";

type Method = "GET" | "POST" | "PUT" | "DELETE";

/** Adds a route under one service's endpoint. */
export type Route = (method: Method, path: string, handler: (request: ApiRequest) => ApiReply) => void;

export const token = "stand-in-token";
export const shortText = v.pipe(v.string(), v.maxLength(255));
export const noContent: ApiReply = { status: 204 };
export const accepted: ApiReply = { status: 202 };

/** Routes under `prefix` that demand Keystone's token. */
export function service(api: ApiServer, prefix: string): Route {
  return (method, path, handler) =>
    api.route(method, prefix + path, (request) => {
      if (request.headers["x-auth-token"] !== token)
        throw new ApiError(401, "The request you have made requires authentication.");
      return handler(request);
    });
}

/** The value under `key` in the request's body. Like the real services, it refuses fields that it does not know. */
export function bodyOf<Schema extends v.GenericSchema>(
  request: ApiRequest,
  key: string,
  schema: Schema,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, request.json<Record<string, unknown>>()[key]);
  if (result.success) return result.output;
  const [issue] = result.issues;
  throw new ApiError(400, `Invalid input for field/attribute ${v.getDotPath(issue) ?? key}. ${issue.message}`);
}

/** The part after the dot of the microversion that the client asked for: 42 for "volume 3.42", and 0 for none. */
export function microversion(request: ApiRequest): number {
  return Number(/\.(\d+)$/.exec(String(request.headers["openstack-api-version"]))?.[1] ?? 0);
}

/** Nova and Cinder take one action a request, as the body's only key. */
export function act(request: ApiRequest, actions: Readonly<Record<string, () => ApiReply>>): ApiReply {
  const [name = ""] = Object.keys(request.json<object>());
  const action = actions[name];
  if (!action) throw new ApiError(400, `There is no such action: ${name}`);
  return action();
}
