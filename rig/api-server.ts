import { once } from "node:events";
import * as http from "node:http";
import * as https from "node:https";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import createRouter from "find-my-way";
import type { Certificate } from "./certificate";
import type { Faults } from "./faults";

export interface ApiRequest {
  readonly method: string;
  /** Without the query. */
  readonly path: string;
  /** Path and query, as sent. */
  readonly url: string;
  readonly query: URLSearchParams;
  readonly headers: http.IncomingHttpHeaders;
  readonly body: Buffer;
  /** The value of `:name` in the route, or of its closing `*`. */
  param(name: string): string;
  /** The body as JSON; an empty body is `{}`. */
  json<Body>(): Body;
}

export interface ApiReply {
  /** Without it, 200. */
  readonly status?: number;
  readonly headers?: http.OutgoingHttpHeaders;
  /** A string or Buffer is sent as it is, anything else as JSON. */
  readonly body?: unknown;
}

export type Handler = (request: ApiRequest) => ApiReply | Promise<ApiReply>;

export interface LoggedRequest {
  readonly method: string;
  readonly url: string;
  readonly body: string;
  readonly status: number;
}

export interface ApiServerOptions {
  /** Serve HTTPS with the rig's certificate. */
  readonly tls?: boolean;
  readonly ignoreCase?: boolean;
  /** The cloud's own shape for an error, used for `ApiError` and injected outages. Without it, `{ message }`. */
  readonly errorBody?: (status: number, message: string, code?: string) => unknown;
}

/** Thrown by a handler to answer with an error. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly code?: string,
  ) {
    super(message);
  }
}

interface Surroundings {
  readonly certificate: Certificate;
  readonly faults: Faults;
  readonly requests: LoggedRequest[];
  /** Awaited before each reply, so that a change is in force by the time its maker hears of it. */
  readonly takeEffect: () => Promise<void>;
}

/** The HTTP side of every stand-in: routing, the request log and injected outages. */
export class ApiServer {
  private readonly router: createRouter.Instance<createRouter.HTTPVersion.V1>;
  private readonly server: http.Server;

  private constructor(
    private readonly surroundings: Surroundings,
    private readonly options: ApiServerOptions,
  ) {
    this.router = createRouter({
      caseSensitive: !options.ignoreCase,
      ignoreTrailingSlash: true,
      ignoreDuplicateSlashes: true,
      maxParamLength: 1024,
    });
    this.server = options.tls ? https.createServer(surroundings.certificate) : http.createServer();
    // Node would close idle connections just as a provider reuses them.
    this.server.keepAliveTimeout = 0;
    this.server.on("request", (incoming, outgoing) => this.answer(incoming, outgoing).catch(() => outgoing.destroy()));
  }

  static async start(surroundings: Surroundings, options: ApiServerOptions = {}): Promise<ApiServer> {
    const api = new ApiServer(surroundings, options);
    await once(api.server.listen(0, "127.0.0.1"), "listening");
    return api;
  }

  get port(): number {
    return (this.server.address() as AddressInfo).port;
  }

  /** Such as http://127.0.0.1:41234, with no closing slash. */
  get url(): string {
    return `${this.options.tls ? "https" : "http"}://127.0.0.1:${this.port}`;
  }

  /** `path` is such as /servers/:id or /store/*. The most specific route wins. */
  route(method: createRouter.HTTPMethod | createRouter.HTTPMethod[], path: string, handler: Handler): void {
    this.router.on(method, path, () => undefined, handler);
  }

  async stop(): Promise<void> {
    this.server.close();
    this.server.closeAllConnections();
    await once(this.server, "close");
  }

  private async answer(incoming: http.IncomingMessage, outgoing: http.ServerResponse): Promise<void> {
    const { method = "GET", url = "/" } = incoming;
    const body = await buffer(incoming);
    const reply = await this.dispatch(method, url, incoming.headers, body).catch((error) => this.errorReply(error));
    if (method !== "GET") await this.surroundings.takeEffect();
    const status = reply.status ?? 200;
    this.surroundings.requests.push({ method, url, body: body.toString(), status });

    const verbatim = reply.body === undefined || typeof reply.body === "string" || Buffer.isBuffer(reply.body);
    if (!verbatim) outgoing.setHeader("content-type", "application/json");
    outgoing.writeHead(status, reply.headers).end(verbatim ? reply.body : JSON.stringify(reply.body));
  }

  private async dispatch(
    method: string,
    url: string,
    headers: http.IncomingHttpHeaders,
    body: Buffer,
  ): Promise<ApiReply> {
    const { pathname: path, searchParams: query } = new URL(`http://stand-in${url}`);
    const { outage } = this.surroundings.faults;
    if (outage && outage.remaining > 0 && (outage.only?.test(`${method} ${path}`) ?? true)) {
      outage.remaining--;
      throw new ApiError(outage.status, `${http.STATUS_CODES[outage.status]} (injected by the rig)`);
    }
    const found = this.router.find(method as createRouter.HTTPMethod, path);
    if (!found) throw new ApiError(404, `The stand-in has no route for ${method} ${path}`);
    return (found.store as Handler)({
      method,
      path,
      url,
      query,
      headers,
      body,
      param: (name) => found.params[name] ?? "",
      json: () => JSON.parse(body.toString() || "{}"),
    });
  }

  private errorReply(error: Error): ApiReply {
    // Providers retry a 500 for minutes, which would hide a bug in the stand-in.
    const { status, message, code } =
      error instanceof ApiError ? error : new ApiError(400, `The stand-in failed: ${error.stack}`);
    return {
      status,
      headers: status === 429 ? { "retry-after": "1" } : {},
      body: this.options.errorBody?.(status, message, code) ?? { message },
    };
  }
}

/** Hands a request to a stand-in that someone else keeps, at a plain HTTP `origin`, and returns its answer. */
export async function forward(request: ApiRequest, origin: string): Promise<ApiReply & { body: Buffer }> {
  const headers = { ...withoutFraming(request.headers), "content-length": request.body.length };
  const sent = http.request(origin + request.url, { method: request.method, headers, agent: false }).end(request.body);
  const [answer] = (await once(sent, "response")) as [http.IncomingMessage];
  return { status: answer.statusCode, headers: withoutFraming(answer.headers), body: await buffer(answer) };
}

/** Framing belongs to one connection, and a caller may rewrite the body. */
function withoutFraming(headers: http.IncomingHttpHeaders): http.OutgoingHttpHeaders {
  const framing = ["connection", "content-length", "transfer-encoding", "accept-encoding"];
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !framing.includes(name)));
}
