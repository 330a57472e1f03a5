import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { projectRoot } from "../../rig/cache";
import { attempt } from "../../rig/process";

const project = mkdtempSync(join(tmpdir(), "user-"));
const mine = `
platform: openstack
profile: ansible
image: 22.10
size: a flavor of my own
ssh:
  user: someone
  allowFrom: [203.0.113.0/24]
  privateKeyFile: ~/.ssh/not-here
  publicKeys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl]
openstack: { network: my-net, securityGroups: [my-group] }
backend: { type: s3, bucket: real-state, region: eu-west-1 }
vars: { release: 1.10, enabled: yes }
steps: [{ run: 'test -n "$TOKEN"', secrets: [token] }]
pools:
  db: { count: 1, protect: true, disks: { data: { sizeGiB: 5, mount: /data } } }
`;

const light = { MUSTER_RIG_HOSTS: "light" };

function rehearse(name: string, text: string, flags: string[] = [], env: Record<string, string> = {}) {
  mkdirSync(join(project, "environments"), { recursive: true });
  writeFileSync(join(project, "environments", `${name}.yaml`), text);
  const args = [join(projectRoot, "dist/muster.js"), "rehearse", name, "--out", join("kept", name), ...flags];
  return attempt("node", args, { cwd: project, env });
}

describe("a rehearsal", () => {
  it("deploys and destroys a user's own file without its backend, keys or secrets, and keeps its files", async () => {
    const { exitCode, output } = await rehearse("mine", mine);

    expect(output).toContain("Ansible reached mine-db-1, and destroyed");
    expect(exitCode).toBe(0);
    expect(readFileSync(join(project, "kept/mine/inventory.yaml"), "utf8")).toMatch(/release: "1.10"\s+enabled: true/);
    expect(readFileSync(join(project, "environments/mine.yaml"), "utf8")).toBe(mine);
    expect(["state", "out"].filter((folder) => existsSync(join(project, folder)))).toEqual([]);
  });

  it("fails when a step does, and still keeps the inventory", async () => {
    const { exitCode, output } = await rehearse("failing", mine.replace("test -n", "test -z"), [], light);

    expect(output).toContain("failing-db-1: NOT READY: step 1");
    expect(exitCode).toBe(1);
    expect(existsSync(join(project, "kept/failing/inventory.yaml"))).toBe(true);
  });

  it("runs a command in its project, where an edited file deploys again and the tools need no flags", async () => {
    const script = `set -ex
      ssh edited-db-1 'echo "init is $(cat /proc/1/comm)"'
      cp environments/edited.yaml before.yaml
      sed -i 's/secrets: \\[token/&, added/' environments/edited.yaml
      echo '  web: { image: Another, size: larger, ssh: { user: other }, disks: { data: { sizeGiB: 1 } } }' >>environments/edited.yaml
      muster check && muster synth && muster show edited && muster diff before.yaml environments/edited.yaml
      muster deploy edited --auto-approve
      ssh edited-web-1 'echo "logged in as $(id -un)"'
      ansible web -m ping
      cdktf diff edited
      terraform plan -detailed-exitcode
      ls state/edited.tfstate out/edited/inventory.yaml ${join(project, "environments/edited.yaml")}
      echo 'not: [yaml' >environments/edited.yaml
      exit 7`;
    const { exitCode, output } = await rehearse("edited", mine, ["--run", script]);

    expect(output).toContain("the command exited with 7, and destroyed");
    expect(output).toMatch(/init is systemd[^]*logged in as other[^]*edited-web-1 \| SUCCESS/);
    expect(exitCode).toBe(7);
  });

  it.each([
    ["MUSTER_RIG_HOSTS", "heavy", "Write real or light"],
    ["MUSTER_RIG_BOOT_SECONDS", "soon", "Write a number of seconds"],
  ])("refuses %s=%s", async (variable, value, remedy) => {
    const result = await rehearse("mine", mine, [], { [variable]: value });
    expect(result).toMatchObject({ exitCode: 1, output: expect.stringContaining(remedy) });
  });
});
