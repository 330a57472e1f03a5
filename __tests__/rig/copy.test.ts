import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { EnvironmentFile } from "../../rig/environment-file";
import { isolate } from "../../rig/isolate";
import { operatorAddress } from "../../rig/operator";

const folder = mkdtempSync(join(tmpdir(), "copy-"));
const file = new EnvironmentFile(join(folder, "lab.yaml"));
afterAll(() => rmSync(folder, { recursive: true }));

function copyOf(text: string) {
  file.write(text);
  file.amend((settings) => isolate(settings, "login-key", "host-key"));
  return { text: readFileSync(file.path, "utf8"), settings: file.read() };
}

describe("the rig's copy of a file", () => {
  it("keeps, as it was typed, all that need not change", () => {
    const kept = `# mine\nimage: 22.10\ncloudInit:\n  write_files: [{content: !!binary AAEC, permissions: 0644}]\n`;
    expect(copyOf(`backend: { type: s3 }\n${kept}`).text).toBe(`backend: { type: "local" }\n${kept}`);
  });

  it.each([
    ["blocks", "ssh:\n  agent: true # mine\n  user: ada\n  allowFrom:\n  - 203.0.113.8/32\n  privateKeyFile: x\n"],
    ["braces", "ssh: { agent: true, user: ada, allowFrom: 203.0.113.8/32, privateKeyFile: x }"],
    ["JSON", '{"ssh": {"agent": true, "user": "ada", "allowFrom": ["203.0.113.8/32"]}}'],
    ["an alias", "x-ssh: &ssh { agent: true, user: ada, allowFrom: [203.0.113.8/32] }\nssh: *ssh\n"],
    ["a merge", "x-ssh: &ssh { agent: true, user: ada }\nssh:\n  <<: *ssh\n  allowFrom: [203.0.113.8/32]\n"],
    ["Windows line ends", "ssh:\r\n  agent: true\r\n  user: ada\r\n  allowFrom: [203.0.113.8/32]\r\n"],
  ])("has a local backend, none of the user's keys and a deployable range, given %s", (_, text) => {
    const { ssh, backend } = copyOf(text).settings;
    expect(ssh).toEqual({ user: "ada", allowFrom: ["198.19.255.8/32"] });
    expect(backend).toEqual({ type: "local" });
  });

  it("names the played machines' host key wherever the file names one", () => {
    const { settings } = copyOf(
      "ssh: { bastion: { hostKey: a } }\npools:\n  db:\n    hosts:\n      1: { ssh: { hostKey: b } }\n",
    );
    expect([settings.ssh.bastion.hostKey, settings.pools.db.hosts[1].ssh.hostKey]).toEqual(["host-key", "host-key"]);
  });
});

it.each([
  [{ allowFrom: ["2001:db8::/32", "198.18.4.0/24"] }, "198.18.4.255"],
  [{ allowFrom: "198.18.4.9/32" }, "198.18.4.9"],
  [{ allowFrom: ["0.0.0.0/0"] }, "198.19.255.254"],
  [{ allowFrom: ["198.18.4.0/24", "10.1.0.0/16"], bastion: { host: "10.1.0.5" } }, "10.1.0.5"],
])("has the operator dial from an address that %j lets in", (ssh, address) => {
  expect(operatorAddress({ ssh })).toBe(address);
});
