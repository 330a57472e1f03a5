import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { App } from "cdktf";
import { cloudConfig } from "../../model/cloud-config";
import { representatives } from "../../model/cluster";
import { renderFiles } from "../../profiles/files";
import { checkUserData } from "../../rig/guest/image";
import { run } from "../../rig/process";
import { Terraform } from "../../rig/terraform";
import { ClusterStack } from "../../stacks/cluster-stack";
import { clusterOf, liveHosts } from "../support/clusters";
import { bases, cell, profiles } from "./support/matrix";
import { describeOn } from "./support/rig";

const publicKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl";
const strictly = { ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED: "true" };

for (const base of bases) {
  describeOn(base.platform, `on ${base.platform}`, () => {
    const directory = mkdtempSync(join(tmpdir(), "matrix-"));
    const terraform = new Terraform(join(directory, "stacks", "lab"), () => ({ parallelism: 1 }));

    describe.each(profiles)("the profile %s", (profile) => {
      const cluster = () => clusterOf(cell(base, profile));

      it("passes terraform validate with the real provider", async () => {
        const app = new App({ outdir: directory });
        new ClusterStack(app, cluster(), { projectFolder: directory });
        app.synth();
        const { stdout } = await terraform.attempt("validate", "-json");
        const { valid, diagnostics } = JSON.parse(stdout);
        expect(diagnostics.filter(({ severity }: any) => severity === "error")).toEqual([]);
        expect(valid).toBe(true);
      });

      it("emits inventories in which ansible-inventory finds the hosts", async () => {
        const files = renderFiles(cluster(), liveHosts(cluster()));
        for (const [path, text] of Object.entries(files)) {
          mkdirSync(dirname(join(directory, profile, path)), { recursive: true });
          writeFileSync(join(directory, profile, path), text);
        }
        const read = async (path: string) =>
          JSON.parse(
            await run("ansible-inventory", ["--list", "-i", join(directory, profile, path)], { env: strictly }),
          );

        const names = cluster().hosts.map(({ name }) => name);
        expect(Object.keys((await read("inventory.yaml"))._meta.hostvars).sort()).toEqual(names.sort());
        if (profile === "nomad") {
          const { nomad_cluster: servers, nomad_client: clients } = await read("nomad/hosts");
          expect([...servers.hosts, ...clients.hosts]).toHaveLength(names.length);
        }
      });
    });
  });
}

describe("cloud-init's own schema", () => {
  it.each(profiles)("accepts the user data of %s", async (profile) => {
    const cluster = clusterOf({ ...cell(bases[0]!, profile), domain: "lab.example.net" });
    for (const host of representatives(cluster)) {
      expect((await checkUserData(cloudConfig(cluster, host, [publicKey]))).output).toMatch(/^Valid cloud-config/m);
    }
  });

  it("refuses a value of the wrong type, so the check can fail", async () => {
    expect((await checkUserData("#cloud-config\nruncmd: 7\n")).exitCode).toBe(1);
  });
});
