import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { projectRoot } from "../../../rig/cache";
import { attempt, succeeded } from "../../../rig/process";
import { startTerraformCloud, type TerraformCloud, type WorkspaceVariable } from "../../../rig/terraform-cloud";
import { example } from "../../support/clusters";
import { expectAnsibleReachesAll, machineIds, useRig } from "../support/rig";
import { moveState } from "./move-state";

const name = "openstack-kubernetes";

describe(`the example ${name} with the cloud backend, on OTF`, () => {
  const rig = useRig(name, example(name, { vars: { motto: 'two\nlines, "quoted", ${braced} and naïve' } }));
  let server: TerraformCloud;
  let workspace: string;
  let variablesToSet: WorkspaceVariable[];

  const emittedFiles = () => {
    const { directory } = rig().emitted;
    const paths = readdirSync(directory, { recursive: true, encoding: "utf8" });
    const files = paths.filter((path) => statSync(join(directory, path)).isFile());
    return Object.fromEntries(files.map((path) => [path, readFileSync(join(directory, path), "hex")]));
  };
  // Terraform would send this side's TF_VAR_* along with a run, and the worker must have only the workspace's.
  const withoutLocalVariables = () => {
    for (const key of Object.keys(rig().env)) if (key.startsWith("TF_VAR_")) Reflect.deleteProperty(rig().env, key);
  };
  const cdktf = async (command: string, ...flags: string[]) => {
    const args = [command, name, "--skip-provider-lock", "--no-color", "--output", rig().env.CDKTF_OUTDIR!, ...flags];
    return succeeded(await attempt("cdktf", args, { cwd: projectRoot, env: rig().env }), `cdktf ${command}`).output;
  };

  beforeAll(async () => {
    server = await startTerraformCloud(rig().services.context());
    Object.assign(rig().env, server.env, { CDKTF_OUTDIR: join(rig().directory, "cdktf.out") });
    rig().edit((file) => (file.backend = server.backend));
    withoutLocalVariables();

    const shown = JSON.parse(succeeded(await rig().muster("show", name, "--json"), "muster show").stdout);
    const values: Record<string, string> = {
      ssh_public_key: rig().key.publicKey,
      ssh_private_key: rig().key.privateKey,
    };
    variablesToSet = [
      ...shown.variables.map(({ name: key }: any) => ({
        key,
        value: values[key],
        category: "terraform",
        sensitive: true,
      })),
      ...Object.entries(rig().standIn.env).map(([key, value]) => ({ key, value, category: "env", sensitive: true })),
    ];
    workspace = await server.createWorkspace(name, variablesToSet);
    // With no credentials on this side, only the worker can have made the machines.
    for (const key of Object.keys(rig().standIn.env)) Reflect.deleteProperty(rig().env, key);
  });

  it("plans and applies on the worker, with the variables that muster show lists, until the hosts are ready", async () => {
    const output = await cdktf("deploy", "--auto-approve");

    expect(await server.runs(workspace)).toEqual(["applied"]);
    expect(await machineIds(rig())).toHaveLength(3);
    for (const host of ["master01", "node01", "node02"]) expect(output).toContain(`${host}: ready`);
    expect(existsSync(rig().emitted.directory)).toBe(false);
  });

  it("plans nothing the second time", async () => {
    expect(await cdktf("diff")).toContain("No changes.");
  });

  it("writes the inventories from the checkout, and Ansible logs in with them", async () => {
    succeeded(await rig().muster("files", name), "muster files");
    await expectAnsibleReachesAll(rig());
  });

  it("keeps the private key out of the state", async () => {
    const state = (await rig().terraform.run("state", "pull")).stdout;
    expect(state).toContain("null_resource");
    expect(state).not.toContain(rig().key.privateKey.split("\n")[2]);
  });

  it("moves to a laptop, where a deploy only writes the same bytes that muster files did", async () => {
    const fromOutputs = emittedFiles();
    rmSync(rig().emitted.directory, { recursive: true });
    await moveStateTo({ type: "local" });
    Object.assign(rig().env, rig().standIn.env);

    expect(new Set((await rig().plan()).map(({ type }) => type))).toEqual(new Set(["local_file"]));
    await rig().apply();
    expect(emittedFiles()).toEqual(fromOutputs);
  });

  it("moves from the laptop to a new workspace, with no host changed", async () => {
    await server.createWorkspace("second", variablesToSet);
    await moveStateTo({ ...server.backend, workspace: "second" });

    expect(await cdktf("diff")).toContain("No changes.");
  });

  async function moveStateTo(backend: object) {
    await moveState(rig(), backend);
    withoutLocalVariables();
  }
});
