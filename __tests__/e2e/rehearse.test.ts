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

function rehearse(name: string, text: string) {
  mkdirSync(join(project, "environments"), { recursive: true });
  writeFileSync(join(project, "environments", `${name}.yaml`), text);
  const args = ["rig/commands/rehearse.ts", name, "--out", join(project, "kept", name)];
  return attempt("tsx", args, { cwd: projectRoot, env: { MUSTER_ENVIRONMENTS: join(project, "environments") } });
}

describe("npm run rehearse", () => {
  it("deploys and destroys a user's own file without its backend, keys or secrets, and keeps its files", async () => {
    const { exitCode, output } = await rehearse("mine", mine);

    expect(output).toContain("Ansible reached mine-db-1, and destroyed");
    expect(exitCode).toBe(0);
    expect(readFileSync(join(project, "kept/mine/inventory.yaml"), "utf8")).toMatch(/release: "1.10"\s+enabled: true/);
    expect(readFileSync(join(project, "environments/mine.yaml"), "utf8")).toBe(mine);
    expect(["state", "out"].filter((folder) => existsSync(join(project, folder)))).toEqual([]);
  });

  it("fails when a step does, and still keeps the inventory", async () => {
    const { exitCode, output } = await rehearse("failing", mine.replace("test -n", "test -z"));

    expect(output).toContain("failing-db-1: NOT READY: step 1");
    expect(exitCode).toBe(1);
    expect(existsSync(join(project, "kept/failing/inventory.yaml"))).toBe(true);
  });
});
