import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { TerraformStack, Testing } from "cdktf";
import { Construct } from "constructs";
import { addProviders, ClusterResources } from "../../index";
import { clusterOf, example, exampleNames, exampleText, lab, synth } from "../support/clusters";
import { project } from "../support/project";

const examples = Object.fromEntries(exampleNames.map((name) => [`environments/${name}.yaml`, exampleText(name)]));

function synthesized(env: object) {
  const { muster, folder } = project(examples);
  expect(muster(["synth"], env).status).toBe(0);
  return {
    folder,
    texts: exampleNames.map((name) => readFileSync(join(folder, "cdktf.out/stacks", name, "cdk.tf.json"), "utf8")),
  };
}

function addresses(json: any): string[] {
  return Object.entries<object>(json.resource)
    .flatMap(([type, named]) => Object.keys(named).map((name) => `${type}.${name}`))
    .sort();
}

function everyValueOf(key: string, json: unknown): any[] {
  const found: unknown[] = [];
  JSON.stringify(json, (name, value) => (name === key && found.push(value), value));
  return found;
}

it("gives the same bytes for another folder, user and time zone, with no credential or absolute path", () => {
  const secrets = Object.fromEntries(
    [
      "OS_PASSWORD",
      "AWS_SECRET_ACCESS_KEY",
      "LINODE_TOKEN",
      "ARM_CLIENT_SECRET",
      "VSPHERE_PASSWORD",
      "TF_VAR_ssh_private_key",
    ].map((name) => [name, "hunter2"]),
  );
  const first = synthesized({ TZ: "UTC", USER: "a", LOGNAME: "a", HOME: "/home/a" });
  const second = synthesized({
    TZ: "Asia/Tokyo",
    USER: "b",
    LOGNAME: "b",
    HOME: "/home/b",
    LANG: "tr_TR.UTF-8",
    ...secrets,
  });
  expect(second.texts).toEqual(first.texts);
  for (const text of first.texts)
    expect([first.folder, process.cwd(), "/home/a"].filter((path) => text.includes(path))).toEqual([]);
}, 120_000);

it("finds the same state when the output folder moves", () => {
  const { muster, folder } = project({ "environments/lab.yaml": lab() });
  muster(["synth"], { CDKTF_OUTDIR: "some/where/else" });
  const stack = join(folder, "some/where/else/stacks/lab");
  const { path } = JSON.parse(readFileSync(join(stack, "cdk.tf.json"), "utf8")).terraform.backend.local;
  expect(resolve(stack, path)).toBe(join(folder, "state/lab.tfstate"));
});

describe.each(exampleNames)("%s", (name) => {
  const json = synth(example(name), { name });

  it("keeps its logical ids, which are a stored format: a rename needs a moved block", () => {
    expect(addresses(json)).toEqual(
      readFileSync(join(__dirname, "logical-ids", `${name}.txt`), "utf8")
        .trim()
        .split("\n"),
    );
  });

  it("keeps the login key out of plans, and never uses the agent", () => {
    expect(json.variable.ssh_private_key).toMatchObject({ ephemeral: true, sensitive: true });
    const connections = everyValueOf("connection", json).filter((connection) => connection?.host);
    expect(connections.length).toBeGreaterThan(0);
    expect(connections.filter(({ agent }) => agent !== false)).toEqual([]);
  });

  it("turns no check of a certificate or host key off", () => {
    expect(JSON.stringify(json)).not.toMatch(
      /"(insecure|allow_unverified_ssl)":true|StrictHostKeyChecking[ =]no|curl[^\\]* (-k|--insecure)\b/,
    );
  });

  it("pins each provider to one version", () => {
    for (const version of everyValueOf("version", json.terraform.required_providers))
      expect(version).toMatch(/^\d+\.\d+\.\d+$/);
  });

  it("has the same logical ids deep inside a user's own stack", () => {
    const cluster = clusterOf(example(name), { name });
    const stack = new TerraformStack(Testing.app(), "mine");
    addProviders(stack, cluster);
    new ClusterResources(new Construct(stack, "deep"), "other", { cluster, filesFolder: "out" });
    expect(addresses(JSON.parse(Testing.synth(stack)))).toEqual(addresses(json));
  });
});
