import { existsSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { converted, samples } from "../../support/conversions";

describe("a shell file", () => {
  const keyPair = async (script: string) =>
    (await converted("openshift3", { "env.sh": `ec2_region=eu-west-1\n${script}` })).settings.aws.keyPair;

  it.each([
    [`export ec2_keypair='a $b'"c"\\ d # e`, "a $bc d"],
    [`export "ec2_keypair=a=b"`, "a=b"],
    [`x=1; ec2_keypair=a; ec2_keypair+=$x`, "a1"],
    [`ec2_keypair=a\r\nexport ec2_keypair\r\n`, "a"],
    [`ec2_keypair=\${nothing:-a}`, "a"],
    [`ec2_keypair=a; unset ec2_keypair`, undefined],
    [`cat <<END\nexport ec2_keypair=a\nEND`, undefined],
    [`ec2_keypair=$USER`, "FILL_IN"],
    [`ec2_keypair=a; if [ -n "$1" ]; then ec2_keypair=b; fi`, "FILL_IN"],
    [`test -n "$1" && export ec2_keypair=a`, "FILL_IN"],
    [`MY_TOKEN=SECRET; ec2_keypair=$MY_TOKEN`, "FILL_IN"],
  ])("reads %j as %j", async (script, value) => expect(await keyPair(script)).toBe(value));

  it("is never run", async () => {
    const trace = join(mkdtempSync(join(tmpdir(), "muster-")), "trace");
    expect(await keyPair(`touch ${trace}\nec2_keypair=$(touch ${trace})\`touch ${trace}\``)).toBe("FILL_IN");
    expect(existsSync(trace)).toBe(false);
  });
});

describe("Ansible's YAML", () => {
  const region = async (text: string) => (await converted("nomad", { vars: text })).settings.linode.region;

  it.each([
    ["region: a\nregion: b", "b"],
    ["region: no", "no"],
    ["region: 1.10", "1.10"],
    ["a: fr\nb: '{{a}}-par'\nregion: '{{ b }}'", "fr-par"],
    ["region: '{{ a | lower }}'", "FILL_IN"],
    ["region: '{{ region }}'", "FILL_IN"],
    ["api_token: SECRET\nregion: '{{ api_token }}'", "FILL_IN"],
    ["region: !vault |\n  $ANSIBLE_VAULT;1.1;AES256", "FILL_IN"],
    ["region: !unsafe '{{ a }}'", "{{ a }}"],
    ["other: [\n'[', # ]\n{\n}\n]\nregion: a", "a"],
  ])("reads %j as %j", async (text, value) => expect(await region(text)).toBe(value));

  it("stops references that double at each step", async () => {
    const steps = Array.from({ length: 50 }, (_, index) => `v${index + 1}: "{{ v${index} }}{{ v${index} }}"`);
    expect(await region(["v0: x", ...steps, 'region: "{{ v50 }}"'].join("\n"))).toBe("FILL_IN");
  });
});

it.each([
  [`network_name = "a $\${b} %%{c}"`, "a ${b} %{c}"],
  [`network_name = tenant.net`, "FILL_IN"],
  [`network_name = <<-END\n  tenant\n  END`, "tenant"],
])("reads the tfvars %j as %j", async (text, value) => {
  expect((await converted("kubernetes", { "terraform.tfvars": text })).settings.openstack.network).toBe(value);
});

const aliasBomb = [
  "a0: &a0 [x]",
  ...Array.from({ length: 9 }, (_, index) => `a${index + 1}: &a${index + 1} [${`*a${index},`.repeat(9)}]`),
].join("\n");
const deep = (open: string, close: string, levels = 20_000) => open.repeat(levels) + close.repeat(levels);

it.each(
  [
    ["kubernetes", 'k8s_nodes = 2\nOS_PASSWORD = "SECRET', /^file:2 Invalid multi-line string/],
    ["kubernetes", "k8s_nodes = 2\n\nk8s_nodes = 3", /^file:3 Attribute redefined.* on line 1/],
    ["kubernetes", '\nk8s_nodes = "many"', /^file:2 k8s_nodes: must be a whole number/],
    ["kubernetes", 'network_name = ["a"]', /^file:1 network_name: must be a single value/],
    ["kubernetes", "# nothing", /^file:1 .*holds no setting that the kubernetes converter knows/],
    ["kubernetes", `a = ${deep("[", "]", 100)}`, /^file:1 nested more than/],
    ["openshift3", "ec2_region=eu-west-1\nexport KEY='SECRET", /^file:2 the shell could not read this line/],
    ["openshift3", "\nexport ec2_region = eu-west-1", /^file:2 the shell allows no space before =/],
    ["openshift3", "os_docker_vol_size=32G", /^file:1 os_docker_vol_size: .*Write a whole number/],
    ["openshift3", `a=${deep("$(", ")")}`, /^file:1 /],
    ["openshift3", deep("{ ", "a; } "), /^file:1 /],
    ["nomad", "$ANSIBLE_VAULT;1.1;AES256\n3635", /^file:1 the file is encrypted/],
    ["nomad", "cluster_mode: clients", /^file:1 cluster_mode: is no mode/],
    ["nomad", "", /^file:1 the file is empty. Name the file/],
    ["nomad", "r\0e\0", /^file:1 the file is not UTF-8/],
    ["nomad", "region: a\n\ttype: b", /^file:2 /],
    ["nomad", "region: [a\ntype: b", /^file:2 .*brackets/],
    ["nomad", aliasBomb, /passes the limit/],
    ["nomad", "a: &a [*a]", /nested more than/],
    ["muchos", "[general]\na = 1\na = 2", /^file:3 this key is already set on line 2/],
    ["muchos", "[general]\nSECRET", /^file:2 is neither/],
    ["openshift4", "[nodes]\nmaster0 ip=192.0.2.1", /^file:\d /],
    ["k8s", "", /^There is no converter "k8s". Choose from: nomad, /],
  ].map(([kind, text, fault]) => ({ kind: kind as string, text: text as string, fault })),
)("$kind reports $fault", async ({ kind, text, fault }) => {
  const error = await converted(kind, { file: text }).catch((thrown) => thrown);
  expect(error).toMatchObject({ name: "UserError", message: expect.stringMatching(fault) });
  expect(error.message).not.toContain("SECRET");
});

it.each([
  ["kubernetes", ["terraform.tfvars"]],
  ["nomad", ["vars", "secret_vars"]],
  ["openshift3", ["cluster.env", "vars.online.shop.yml"]],
  ["muchos", ["muchos.props", "azure_multiple_vmss_vars.yml"]],
  ["openshift4", ["inventory.yaml", "vault.yaml"]],
])("%s copies no secret, and reads files from Windows alike", async (kind, names) => {
  const files = samples(kind, ...names);
  const { text, leftBehind, faults } = await converted(kind, files);
  expect(JSON.stringify(files)).toContain("SECRET");
  expect(JSON.stringify([text, leftBehind, faults])).not.toMatch(/SECRET(?!_ACCESS)/);
  const fromWindows = Object.fromEntries(
    Object.entries(files).map(([name, each]) => [name, each.replaceAll("\n", "\r\n")]),
  );
  expect(await converted(kind, fromWindows)).toMatchObject({ text, leftBehind });
});
