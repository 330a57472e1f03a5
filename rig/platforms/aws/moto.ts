import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { programsDirectory } from "../../cache";
import type { RigContext } from "../../stand-in";

export interface Moto {
  readonly origin: string;
  /** Any credentials do, and nothing may go looking for real ones. */
  readonly credentials: Readonly<Record<string, string>>;
  /** Calls a method of `Account` in moto/account.py. */
  call<Result = void>(method: string, parameters?: object): Promise<Result>;
}

/** Starts moto, which imitates EC2 for the aws platform and S3 for the s3 backend. */
export async function startMoto(context: RigContext): Promise<Moto> {
  const port = await context.freePort();
  const python = join(dirname(realpathSync(join(programsDirectory, "moto_server"))), "python");
  await context.daemon(python, ["-B", join(__dirname, "moto", "server.py"), String(port)], {
    port,
    env: { MOTO_EC2_LOAD_DEFAULT_AMIS: "false" },
  });
  const origin = `http://127.0.0.1:${port}`;
  return {
    origin,
    credentials: { AWS_ACCESS_KEY_ID: "rig", AWS_SECRET_ACCESS_KEY: "rig", AWS_EC2_METADATA_DISABLED: "true" },
    async call<Result>(method: string, parameters: object = {}): Promise<Result> {
      const headers = { "content-type": "application/json" };
      const reply = await fetch(`${origin}/_rig/${method}`, {
        method: "POST",
        headers,
        body: JSON.stringify(parameters),
      });
      if (!reply.ok) throw new Error(`moto's ${method} failed with ${reply.status}`);
      return (await reply.json()) as Result;
    },
  };
}
