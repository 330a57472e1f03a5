import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { providerVersions, type ProviderName } from "../../constructs/provider-versions";
import { providerMirrors, providerPath } from "../../rig/cache";
import { succeeded } from "../../rig/process";
import { installingFrom } from "../../rig/seal";
import { Terraform } from "../../rig/terraform";
import { example, exampleNames, synth } from "../support/clusters";
import { base } from "./openstack/base";
import { describeOn, expectAnsibleReachesAll, expectCleanDestroy, summary, useRig } from "./support/rig";

const folder = mkdtempSync(join(tmpdir(), "opentofu-"));
const env = { TERRAFORM_BINARY_NAME: "tofu", TF_CLI_CONFIG_FILE: join(folder, "tofurc") };

// OpenTofu looks for the same providers under its own registry's name.
beforeAll(() => {
  const renamed = join(folder, "mirror");
  for (const provider of Object.keys(providerVersions) as ProviderName[]) {
    const installed = providerMirrors.map((mirror) => providerPath(mirror, provider)).find(existsSync);
    if (!installed) continue;
    const link = providerPath(renamed, provider).replace("registry.terraform.io", "registry.opentofu.org");
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(installed, link);
  }
  writeFileSync(env.TF_CLI_CONFIG_FILE, installingFrom([renamed]));
});

for (const name of exampleNames) {
  describeOn(example(name).platform, `the example ${name}`, () => {
    it("validates with OpenTofu", async () => {
      const stack = join(folder, name);
      mkdirSync(stack);
      const json = synth(example(name, { backend: { type: "local" } }), { name });
      json.terraform.backend.local.path = "unused.tfstate";
      writeFileSync(join(stack, "cdk.tf.json"), JSON.stringify(json));
      const tofu = new Terraform(stack, () => ({ env, parallelism: 1 }));
      expect(JSON.parse((await tofu.attempt("validate", "-json")).stdout)).toMatchObject({ valid: true });
    });
  });
}

describe("the example openstack-kubernetes with OpenTofu", () => {
  const rig = useRig("openstack-kubernetes", example("openstack-kubernetes"));

  it("deploys through cdktf, and Ansible reaches the hosts", async () => {
    Object.assign(rig().env, env);
    expect((await rig().deploy()).output).toContain("OpenTofu will perform");
    await expectAnsibleReachesAll(rig());
    expect(summary(await rig().plan())).toEqual([]);
  });

  it("gives muster files its outputs", async () => {
    rig().env.CDKTF_OUTDIR = join(rig().directory, "cdktf.out");
    expect(succeeded(await rig().muster("files", rig().name), "muster files").stdout).toContain("inventory.yaml");
  });

  it("is guarded", async () => {
    expect((await rig().terraform.attempt("plan", "-destroy")).output).toMatch(/cannot be destroyed/);
  });

  it("is destroyed once the guard is lifted", () => expectCleanDestroy(rig()));
});

describe("a cluster that Terraform deployed", () => {
  const rig = useRig("lab", { ...base, profile: "ansible", pools: { db: { disks: { data: { sizeGiB: 10 } } } } });

  it("has an empty plan with OpenTofu", async () => {
    await rig().apply();
    rmSync(join(rig().directory, "cdktf.out"), { recursive: true });
    Object.assign(rig().env, env);
    rig().synth();
    expect((await rig().terraform.run("plan")).output).toMatch(/No changes[^]*OpenTofu has compared/);
  });
});
