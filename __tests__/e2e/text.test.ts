import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { NullProvider } from "@cdktf/provider-null/lib/provider";
import { App, LocalBackend, TerraformOutput, TerraformStack } from "cdktf";
import fc from "fast-check";
import { providerVersions } from "../../constructs/provider-versions";
import { interpolate, literal, quoted, slot } from "../../constructs/text";
import { shellWord } from "../../model/formats";
import { run } from "../../rig/process";
import { Terraform } from "../../rig/terraform";
import { awkwardText } from "../support/texts";
import { base } from "./openstack/base";
import { useRig } from "./support/rig";

it("takes any text through cdktf and real Terraform, and back", async () => {
  const texts = fc.sample(awkwardText, { seed: 5, numRuns: 1000 });
  const app = new App({ outdir: mkdtempSync(join(tmpdir(), "text-")) });
  const stack = new TerraformStack(app, "text");
  new LocalBackend(stack, { path: "text.tfstate" });
  new NullProvider(stack, "null");
  stack.addOverride("terraform.required_providers.null", providerVersions.null);
  const between = (text: string, middle: string) => `${text}${middle}${text}`;
  const values = {
    plain: literal(texts),
    keys: texts.map((text) => literal({ [text]: 1 })),
    quoted: texts.map((text) => interpolate(quoted(text))),
    aroundSlot: texts.map((text) => literal(between(text, slot('upper("x")')))),
    quotedAroundSlot: texts.map((text) => interpolate(quoted(between(text, slot('upper("x")'))))),
  };
  for (const [name, value] of Object.entries(values)) new TerraformOutput(stack, name, { value });
  app.synth();

  const terraform = new Terraform(join(app.outdir, "stacks/text"), () => ({ parallelism: 1 }));
  await terraform.run("apply");
  const around = texts.map((text) => between(text, "X").normalize("NFC"));
  expect(await terraform.outputs()).toEqual({
    plain: texts,
    keys: texts.map((text) => ({ [text]: 1 })),
    quoted: texts,
    aroundSlot: around,
    quotedAroundSlot: around,
  });
});

describe("a deployed cluster", () => {
  const texts = fc.sample(awkwardText, { seed: 6, numRuns: 60 });
  const script = texts.map((text) => `printf '%s\\0' ${shellWord(text)}`).join("\n");
  const rig = useRig("lab", {
    ...base,
    profile: "ansible",
    vars: { texts },
    steps: [
      { name: "it's ${a} `step`", run: `{\n${script}\n} >/var/lib/texts`, secrets: ["token"] },
      { run: 'printf %s "$TOKEN" >/var/lib/token', secrets: ["token"] },
    ],
  });
  const token = "s3cret ${x} '$(id)";
  let output: string;

  beforeAll(async () => {
    rig().env.TF_VAR_token = token;
    rig().env.TF_VAR_ssh_private_key = await run("cat", [rig().key.file]);
    await rig().plan();
    ({ output } = await rig().terraform.run("apply", "plan"));
  });

  it("runs a step's text exactly as written", async () => {
    const written = Buffer.from(await rig().emitted.ssh("node_1", "base64 -w0 /var/lib/texts"), "base64").toString();
    expect(written.split("\0").slice(0, -1)).toEqual(texts);
    expect(output).toContain("step 1: it's ${a} `step`");
  });

  it("gives Ansible each variable as text, with nothing evaluated", async () => {
    const [playbook, result] = [join(rig().directory, "play.json"), join(rig().directory, "seen.json")];
    const tasks = [{ copy: { content: "{{ texts | to_json }}", dest: result }, delegate_to: "localhost" }];
    writeFileSync(playbook, JSON.stringify([{ hosts: "all", gather_facts: false, tasks }]));
    await run("ansible-playbook", ["-i", join(rig().emitted.directory, "inventory.yaml"), playbook]);
    expect(JSON.parse(await run("cat", [result]))).toEqual(texts);
  });

  it("gives a step its secret, and keeps it and the login key out of the plan, the state, the output and the host", async () => {
    expect(await rig().emitted.ssh("node_1", "sudo cat /var/lib/token; test ! -e .muster-secrets")).toBe(token);
    const unpack =
      "import sys, zipfile; z = zipfile.ZipFile(sys.argv[1]); [print(z.read(n).decode('latin1')) for n in z.namelist()]";
    const plan = await run("python3", ["-c", unpack, join(rig().terraform.directory, "plan")]);
    const stored = [plan, output, await run("cat", [join(rig().directory, "state/lab.tfstate")])];
    const keyLine = rig().env.TF_VAR_ssh_private_key!.split("\n")[4]!;
    expect(plan).toContain("lab-node-1");
    expect(stored.map((text) => text.includes("s3cret") || text.includes(keyLine))).toEqual([false, false, false]);
  });
});
