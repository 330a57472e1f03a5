import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { example, exampleNames, faultsOf, lab, synth } from "../support/clusters";
import { project } from "../support/project";
import { publicKeyLines } from "../support/keys";

const cloud = { type: "cloud", organization: "acme" };
const node = { pools: { node: {} } };
const file = (...edits: object[]) => lab(node, { backend: cloud }, ...edits);

it.each([
  [
    { ...cloud, project: "data", hostname: "tfe.example.com" },
    { cloud: { organization: "acme", hostname: "tfe.example.com", workspaces: { name: "lab", project: "data" } } },
  ],
  [
    { type: "s3", bucket: "states", region: "eu-west-1" },
    { backend: { s3: { bucket: "states", key: "muster/lab.tfstate", encrypt: true, use_lockfile: true } } },
  ],
  [
    { type: "azurerm", storageAccount: "acme", container: "states", key: "a" },
    { backend: { azurerm: { storage_account_name: "acme", container_name: "states", key: "a" } } },
  ],
  [
    { type: "http", address: "https://example.com/lab" },
    { backend: { http: { lock_address: "https://example.com/lab", unlock_address: "https://example.com/lab" } } },
  ],
])("writes a locking backend for %j", (backend, expected) => {
  expect(synth(lab(node, { backend })).terraform).toMatchObject(expected);
});

it("names what a backend lacks and what is not its own", () => {
  expect(faultsOf(lab(node, { backend: { type: "s3", bucket: "states", workspace: "lab" } })).sort()).toEqual([
    expect.stringContaining("backend.region: is missing"),
    expect.stringContaining("backend.workspace: does not apply to the s3 backend"),
  ]);
});

it.each(exampleNames)("leaves a worker nothing of %s to read or write outside the stack's folder", (name) => {
  const stack = synth(example(name, { backend: cloud }), { name });
  expect(JSON.stringify(stack)).not.toMatch(/\bfile(?:base64|exists)?\(|pathexpand|\.\.\/\.\./);
  expect(stack.resource.local_file).toBeUndefined();
  expect(stack.variable.ssh_private_key).toMatchObject({ ephemeral: true });
});

describe("check explains why a hosted worker could not log in:", () => {
  const exposed = { openstack: { floatingIpPool: "public" } };
  const open = { ssh: { allowFrom: ["0.0.0.0/0"] } };

  it.each<[object[], string]>([
    [[], "no route to the private addresses of the pool node"],
    [[exposed], "no fixed address"],
    [[exposed, open, { ssh: { agent: true } }], "no SSH agent"],
    [[{ ssh: { bastion: { host: "10.0.0.5", hostKey: publicKeyLines.ecdsa } } }], "no route to this private address"],
    [[open, { ssh: { bastion: { pool: "jump" } }, pools: { jump: {} } }], "private addresses of the pool jump"],
  ])("%j", (edits, reason) => {
    expect(faultsOf(file(...edits))).toEqual([expect.stringContaining(reason)]);
  });

  it.each<[object[]]>([
    [[exposed, open]],
    [[{ ssh: { bastion: { host: "jump.example.com", hostKey: publicKeyLines.ecdsa } } }]],
    [[open, { ssh: { bastion: { pool: "jump" } }, pools: { jump: exposed } }]],
    [[{ readiness: false }]],
    [[{ backend: { ownWorkers: true } }]],
  ])("and is silent on %j", (edits) => expect(faultsOf(file(...edits))).toEqual([]));
});

describe("in a project", () => {
  const reachable = { backend: { ownWorkers: true } };

  it("synthesizes the cloud backend with no Terraform installed", () => {
    const { folder, muster } = project({ "environments/lab.yaml": file(reachable) });
    const node = join(process.execPath, "..");
    expect(muster(["synth"], { PATH: node, TERRAFORM_BINARY_NAME: "absent" })).toMatchObject({ status: 0, stderr: "" });
    expect(readFileSync(join(folder, "cdktf.out/stacks/lab/cdk.tf.json"), "utf8")).toContain('"organization": "acme"');
  });

  it("shows the variables to set in the workspace", () => {
    const { stdout } = project({ "environments/lab.yaml": file(reachable) }).muster(["show", "lab"]);
    expect(stdout).toContain("Variables to set in the workspace app.terraform.io/acme/lab");
    expect(stdout).toMatch(/ssh_private_key +Terraform +yes +yes/);
    expect(stdout).toMatch(/OS_APPLICATION_CREDENTIAL_SECRET +environment +yes +yes/);
    expect(stdout).toMatch(/TFE_PARALLELISM +environment +no +no +Set it to \d+/);
  });

  it("refuses two files that share a state", () => {
    const twin = file(reachable, { backend: { workspace: "one" } });
    const { status, stderr } = project({ "environments/a.yaml": twin, "environments/b.yaml": twin }).muster(["check"]);
    expect([status, stderr]).toEqual([
      1,
      expect.stringContaining("b.yaml also keeps its state in app.terraform.io/acme/one"),
    ]);
  });

  it("makes no stack while a change of backend would leave the local state behind", () => {
    const files = { "environments/lab.yaml": file(reachable), "state/lab.tfstate": '{"resources": [{}]}' };
    const { muster, folder } = project(files);
    const stderr = expect.stringContaining("now uses the cloud backend. Move the state");
    for (const command of ["check", "synth"]) expect(muster([command])).toMatchObject({ status: 1, stderr });
    expect(existsSync(join(folder, "cdktf.out/stacks/lab/cdk.tf.json"))).toBe(false);
  });
});
