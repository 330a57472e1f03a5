import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../../../rig/process";
import { useRig } from "../support/rig";
import { base } from "./base";

const gossipKey = "c2l4dGVlbiBieXRlcyEhIQ==";
const rig = useRig("lab", { ...base, profile: "kubernetes", pools: { master: { count: 1 } } });
let sha256: string;

beforeAll(async () => {
  const context = rig().services.context();
  writeFileSync(join(context.directory, "consul"), "#!/bin/sh\necho from the release\n");
  await run("python3", ["-m", "zipfile", "--create", "release.zip", "consul"], { cwd: context.directory });
  const release = readFileSync(join(context.directory, "release.zip"));
  sha256 = createHash("sha256").update(release).digest("hex");
  const downloads = await context.serve();
  downloads.route("GET", "/release.zip", () => ({ body: release }));
  rig().env.TF_VAR_consul_encrypt_key = gossipKey;
  const consul = {
    join: ["10.0.0.9"],
    datacenter: "east",
    url: `${downloads.url}/release.zip`,
    sha256: "ab".repeat(32),
  };
  rig().edit((file) => (file.kubernetes = { consul }));
});

it("installs nothing from a download with the wrong checksum", async () => {
  expect((await rig().terraform.attempt("apply")).output).toContain(
    "master01: NOT READY: step 1 (Install the Consul client) failed",
  );
  expect(await rig().emitted.ssh("master_1", "test -e /usr/local/bin/consul || echo absent")).toBe("absent");
});

it("installs the Consul client, with a gossip key that only Consul can read and that the state lacks", async () => {
  rig().edit((file) => (file.kubernetes.consul.sha256 = sha256));
  await rig().apply();
  const ssh = (script: string) => rig().emitted.ssh("master_1", script);
  const readConfig = async (name: string) => JSON.parse(await ssh(`sudo cat /etc/consul.d/client/${name}.json`));

  expect(await ssh("/usr/local/bin/consul")).toBe("from the release");
  expect(await readConfig("config")).toMatchObject({ server: false, datacenter: "east", retry_join: ["10.0.0.9"] });
  expect(await readConfig("encrypt")).toEqual({ encrypt: gossipKey });
  expect(await ssh("sudo stat -c '%a %U:%G' /etc/consul.d/client/encrypt.json")).toBe("640 root:consul");
  expect(await ssh("sudo cat /var/log/commands")).toContain("systemctl enable consul");
  expect(readFileSync(join(rig().directory, "state", "lab.tfstate"), "utf8")).not.toContain(gossipKey);
});
