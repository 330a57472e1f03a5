import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, symlinkSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { request } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { programsDirectory } from "../cache";
import { run } from "../process";
import type { RigContext } from "../stand-in";
import { startPostgresql } from "./postgresql";

export interface WorkspaceVariable {
  readonly key: string;
  readonly value: string;
  readonly category: "terraform" | "env";
  readonly sensitive: boolean;
}

export interface TerraformCloud {
  /** The `backend` setting that points at this server. */
  readonly backend: object;
  /** The token, for Terraform on the user's side. */
  readonly env: Readonly<Record<string, string>>;
  /** Returns its id. */
  createWorkspace(name: string, variables: readonly WorkspaceVariable[]): Promise<string>;
  /** The status of each of a workspace's runs. */
  runs(workspaceId: string): Promise<string[]>;
}

/** On the standard port, because the name of Terraform's token variable cannot hold one. */
const [hostname, port] = ["127.0.0.1", 443];
const organization = "rig";

/** The worker inherits the server's environment: an empty home, and a PATH with nothing on it, not even Node. */
function workerEnvironment({ directory, certificate }: RigContext): string[] {
  const empty = join(directory, "empty");
  mkdirSync(empty);
  const { TF_CLI_CONFIG_FILE, TMPDIR, CHECKPOINT_DISABLE } = process.env;
  const own = {
    HOME: empty,
    PATH: empty,
    SSL_CERT_FILE: certificate.certFile,
    RIG_TERRAFORM: join(programsDirectory, "terraform"),
  };
  return Object.entries({ ...own, TF_CLI_CONFIG_FILE, TMPDIR, CHECKPOINT_DISABLE }).map((pair) => pair.join("="));
}

/** Starts OTF, an open server for Terraform Cloud's API, with its own worker. */
export async function startTerraformCloud(context: RigContext): Promise<TerraformCloud> {
  const { terraform_version: version } = JSON.parse(await run("terraform", ["version", "-json"]));
  const engines = join(context.directory, "engines");
  mkdirSync(join(engines, version), { recursive: true });
  symlinkSync(join(__dirname, "terraform.py"), join(engines, version, "terraform"));

  const token = randomBytes(16).toString("hex");
  const { cert, certFile, keyFile } = context.certificate;
  const options = {
    address: `${hostname}:${port}`,
    hostname,
    database: await startPostgresql(context),
    secret: randomBytes(16).toString("hex"),
    "site-token": token,
    ssl: true,
    "cert-file": certFile,
    "key-file": keyFile,
    "engine-bins-dir": engines,
  };
  const otfd = [
    join(programsDirectory, "otfd"),
    ...Object.entries(options).map(([name, value]) => `--${name}=${value}`),
  ];
  await context.daemon("env", ["--ignore-environment", ...workerEnvironment(context), ...otfd], { port });

  async function call<Data>(path: string, data?: object): Promise<Data> {
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/vnd.api+json" };
    const sent = request(`https://${hostname}/api/v2/${path}`, { method: data ? "POST" : "GET", headers, ca: cert });
    const [reply] = (await once(sent.end(data && JSON.stringify({ data })), "response")) as [IncomingMessage];
    const body = await text(reply);
    if ((reply.statusCode ?? 0) >= 300) throw new Error(`OTF answered ${path} with ${reply.statusCode}: ${body}`);
    return JSON.parse(body).data;
  }
  await call("organizations", { type: "organizations", attributes: { name: organization, email: "rig@example.com" } });

  return {
    backend: { type: "cloud", hostname, organization, ownWorkers: true },
    env: { [`TF_TOKEN_${hostname.replaceAll(".", "_")}`]: token },
    async createWorkspace(name, variables) {
      const workspace = { type: "workspaces", attributes: { name, "terraform-version": version } };
      const { id } = await call<{ id: string }>(`organizations/${organization}/workspaces`, workspace);
      for (const attributes of variables) await call(`workspaces/${id}/vars`, { type: "vars", attributes });
      return id;
    },
    async runs(workspaceId) {
      const runs = await call<{ attributes: { status: string } }[]>(`workspaces/${workspaceId}/runs`);
      return runs.map(({ attributes }) => attributes.status);
    },
  };
}
