import { readdirSync } from "node:fs";
import { startMoto } from "../../../rig/platforms/aws/moto";
import type { RigContext } from "../../../rig/stand-in";
import { waitFor } from "../../../rig/wait";
import { base } from "../openstack/base";
import { machineIds, summary, useRig } from "../support/rig";
import { moveState } from "./move-state";

async function s3(context: RigContext) {
  const moto = await startMoto(context);
  await moto.call("create_bucket", { name: "states" });
  const env = { ...moto.credentials, AWS_ENDPOINT_URL: moto.origin };
  return { env, backend: { type: "s3", bucket: "states", region: "us-east-1" } };
}

async function http(context: RigContext) {
  const server = await context.serve();
  let [state, lock]: (Buffer | undefined)[] = [];
  server.route("GET", "/lab", () => (state ? { body: state } : { status: 404 }));
  server.route("POST", "/lab", ({ body }) => ((state = body), {}));
  server.route("LOCK", "/lab", ({ body }) => (lock ? { status: 423, body: lock } : ((lock = body), {})));
  server.route("UNLOCK", "/lab", () => ((lock = undefined), {}));
  return { env: {}, backend: { type: "http", address: `${server.url}/lab` } };
}

const rig = useRig("lab", { ...base, profile: "ansible", pools: { node: { count: 1 } } });
beforeAll(() => rig().apply());

describe.each([
  ["from local to s3", s3],
  ["from s3 to http", http],
])("the state, moved %s,", (_, start) => {
  it("gives an empty plan", async () => {
    const { env, backend } = await start(rig().services.context());
    Object.assign(rig().env, env);
    await moveState(rig(), backend);

    expect(summary(await rig().plan())).toEqual([]);
    expect(readdirSync(rig().directory)).not.toContain("state");
  });

  it("is locked against a second writer", async () => {
    const count = (await machineIds(rig())).length + 1;
    rig().edit(({ pools }) => (pools.node.count = count));
    // The first writer holds the lock for as long as its new host does not boot.
    rig().faults.neverBoots = new RegExp(rig().file.cluster().hosts.at(-1)!.name);
    const first = await rig().terraform.start("apply");
    await waitFor("the first writer", () => first.output().includes("Creating...") || first.child.exitCode !== null);

    const second = await rig().terraform.attempt("apply");
    expect(second.output).toContain("Error acquiring the state lock");
    expect(second.exitCode).toBe(1);
    rig().faults.neverBoots = undefined;
    expect((await first.result).exitCode).toBe(0);
    expect(await machineIds(rig())).toHaveLength(count);
  });
});
