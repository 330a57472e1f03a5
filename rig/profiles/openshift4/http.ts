import { once } from "node:events";
import * as http from "node:http";
import * as https from "node:https";
import { text } from "node:stream/consumers";

/** The body of a 2xx answer. Unlike `fetch`, this can choose its source address and client certificate. */
export async function call(url: string, options: https.RequestOptions = {}, body?: string): Promise<string> {
  const client = url.startsWith("https:") ? https : http;
  const request = client.request(url, { agent: false, signal: AbortSignal.timeout(60_000), ...options }).end(body);
  const [response] = (await once(request, "response")) as [http.IncomingMessage];
  const answer = await text(response);
  if (Number(response.statusCode) >= 300) throw new Error(`${url} answered ${response.statusCode}: ${answer}`);
  return answer;
}
