import { readdirSync } from "node:fs";
import { join } from "node:path";
import { attempt, run } from "../process";
import type { RigContext } from "../stand-in";
import { waitFor } from "../wait";

const installations = "/usr/lib/postgresql";
/** PostgreSQL refuses to run as root, and a killed one would leave its shared memory behind. */
const asOrdinaryUser = ["--ipc", "--map-user=1000", "--map-group=1000"];

/** Starts a throwaway database, and returns its URL. */
export async function startPostgresql(context: RigContext): Promise<string> {
  const [version = ""] = readdirSync(installations);
  const program = (name: string): string => join(installations, version, "bin", name);
  const data = join(context.directory, "postgresql");
  const port = await context.freePort();
  await run("unshare", [...asOrdinaryUser, program("initdb"), "--no-sync", "--auth=trust", "--username=rig", data]);
  const options = [`--port=${port}`, "--unix_socket_directories=", "--fsync=off", "--dynamic_shared_memory_type=mmap"];
  await context.daemon("unshare", [...asOrdinaryUser, program("postgres"), "-D", data, ...options], { port });

  const url = `postgres://rig@127.0.0.1:${port}/postgres?sslmode=disable`;
  await waitFor("PostgreSQL", async () => (await attempt(program("pg_isready"), ["--dbname", url])).exitCode === 0);
  return url;
}
