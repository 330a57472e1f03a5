import { parse, stringify } from "yaml";
import { cloudConfig } from "../../model/cloud-config";
import { base as vsphere } from "../e2e/vsphere/base";
import { clusterOf, faultsOf, lab } from "../support/clusters";

function configOf(edit: object, own = {}) {
  const cluster = clusterOf(lab(edit));
  const text = cloudConfig(cluster, cluster.hosts[0]!, ["ssh-ed25519 AAAA"], own);
  expect(text).toMatch(/^#cloud-config\n/);
  return parse(text, { version: "1.1" });
}

it("adds the user's lists to the profile's, and lets the user's values win", () => {
  const config = configOf({ profile: "kubernetes", cloudInit: { write_files: [{ path: "/mine" }], ssh_pwauth: true } });
  expect(config.write_files.map(({ path }: any) => path)).toEqual(["/etc/sysconfig/docker-storage-setup", "/mine"]);
  expect(config.ssh_pwauth).toBe(true);
});

it("keeps the login when the user lists users of their own", () => {
  expect(configOf({ cloudInit: { users: [{ name: "ann" }] } })).toMatchObject({
    user: { name: "rocky" },
    users: ["default", { name: "ann" }],
  });
});

it("refuses user data that the platform would refuse at apply", () => {
  expect(faultsOf(lab({ cloudInit: { runcmd: ["x".repeat(50_000)] } }))).toEqual([
    expect.stringMatching(/cloudInit: makes \d+ bytes of user data/),
  ]);
});

const withCloudInit = (text: string, edit = {}) => `${stringify(lab(edit))}cloudInit:\n${text.replace(/^/gm, "  ")}\n`;

it("passes bytes on as bytes, and a code as text", () => {
  const cluster = clusterOf(
    withCloudInit("write_files: [{ path: /a, content: !!binary AP+AIA== }]\nruncmd: [[echo, 089]]"),
  );
  const config = parse(cloudConfig(cluster, cluster.hosts[0]!, []), { version: "1.1" });
  expect([...config.write_files[0].content]).toEqual([0, 255, 128, 32]);
  expect(config.runcmd).toEqual([["echo", "089"]]);
});

it.each([
  [{ user: "rocky" }, {}],
  [{ users: "ann,bob" }, { users: ["default", "ann,bob"] }],
  [{ users: { ann: true, bob: { shell: "/bin/sh" }, eve: false } }, { users: ["default", "ann", { name: "bob" }] }],
  [{ ssh_authorized_keys: "theirs" }, { ssh_authorized_keys: ["ssh-ed25519 AAAA", "theirs"] }],
  [{ user: null, users: null, ssh_authorized_keys: null, ssh_pwauth: null, ssh_keys: null }, {}],
  [{ bootcmd: "theirs", ssh_keys: { rsa_private: "r" } }, { bootcmd: ["theirs", "own"] }],
])("keeps the login, its keys and the host key with %j", (cloudInit, added) => {
  const own = { ssh_keys: { ecdsa_private: "e" }, bootcmd: ["own"] };
  const login = { user: { name: "rocky" }, users: ["default"], ssh_authorized_keys: ["ssh-ed25519 AAAA"] };
  expect(configOf({ cloudInit }, own)).toMatchObject({ ...login, ssh_pwauth: false, ...own, ...added });
});

it.each([
  ["## template: jinja\n#cloud-config\nfqdn: '{{ v1.local_hostname }}'", /:12:3 cloudInit is no Jinja template/],
  ["user: ann", /cloudInit.user: would rename the login/],
  ["user: { name: ann }", /cloudInit.user: would rename the login/],
  ["user: { sudo: false }", /cloudInit.user: its sudo/],
  ["users: [{ name: rocky, sudo: 'ALL=(ALL) ALL' }]", /cloudInit.users: its sudo/],
  ["users: [{ shell: /sbin/nologin }]", /cloudInit.users: its shell/],
  ["users: { rocky: { no-create-home: true } }", /cloudInit.users: its no-create-home/],
  ["system_info: { default_user: { name: ann, sudo: ~ } }", /cloudInit.system_info: its sudo/],
  ["password: console", /cloudInit.password: .*expired/],
  ['chpasswd: { list: "ann:a\\nrocky:b" }', /cloudInit.chpasswd: .*expired/],
  ["ssh_keys: { ecdsa_private: x }", /cloudInit.ssh_keys: the ECDSA host key is Muster's/],
  ["cloud_init_modules: [bootcmd, [users-groups, always]]", /the login needs ssh\./],
  ["write_files: [{ path: /home/rocky/.ssh/authorized_keys, defer: true }]", /cloudInit.write_files: would overwrite/],
  ["runcmd: !!omap [a: b]", /cloudInit.runcmd: has a tag/],
])("refuses %j, which would not do what it says or would lock the login out", (text, pattern) => {
  expect(faultsOf(withCloudInit(text))).toEqual([expect.stringMatching(pattern)]);
});

it("refuses to disable root only where root is the login", () => {
  expect(faultsOf(withCloudInit("disable_root: true", { ssh: { user: "root" } }))).toEqual([
    expect.stringContaining("would lock out root"),
  ]);
  expect(faultsOf(withCloudInit("disable_root: true"))).toEqual([]);
});

it.each([
  "users: [{ name: ann, sudo: false }, { name: rocky, sudo: ['ALL=(ALL) NOPASSWD:ALL'] }]",
  "password: console\nchpasswd: { expire: false }",
  "write_files:\n  - path: /etc/a.tmpl\n    content: |\n      ## template: jinja\n",
])("passes %j", (text) => expect(faultsOf(withCloudInit(text))).toEqual([]));

it.each(["rhcos-4.20", "fedora-coreos-41", "Flatcar Container Linux"])(
  "refuses %s, which has no cloud-init",
  (image) => {
    expect(faultsOf(lab({ image }))).toEqual([expect.stringMatching(/image: .* is configured by Ignition/)]);
  },
);

it("refuses an OVA that has no cloud-init", () => {
  const ova = { url: "https://mirror.example.net/rhcos-vmware.x86_64.ova", sha256: "0".repeat(64) };
  const file = { ...vsphere, profile: "ansible", image: undefined, vsphere: { ...vsphere.vsphere, ova } };
  expect(faultsOf(file)).toEqual([expect.stringMatching(/vsphere.ova.url: .* is configured by Ignition/)]);
});

it.each(["ecdsa_private", "ed25519_certificate"])("takes %s only where Muster makes no host key", (name) => {
  const text = `ssh_keys: { ${name}: x }`;
  expect(faultsOf(withCloudInit(text))).toEqual([expect.stringContaining("set ssh.makeHostKey: false")]);
  expect(faultsOf(withCloudInit(text, { ssh: { makeHostKey: false } }))).toEqual([]);
});
