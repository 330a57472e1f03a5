// Needs the npm registry, so it runs apart from the unit tests and outside the rig.
import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { packageRoot } from "../../model/templates";
import { env, run, stackOf, work } from "./shell";

const sources = {
  tarball: () => join(work, run(packageRoot, "npm", "pack", "--silent", "--pack-destination", work).trim()),
  git: () => `git+${pathToFileURL(packageRoot)}#${run(packageRoot, "git", "rev-parse", "HEAD").trim()}`,
};

it.each(["tarball", "git"] as const)(
  "installs from a %s source, and makes a project that synthesizes without the large bindings",
  (kind) => {
    const empty = join(work, kind);
    mkdirSync(empty);
    run(empty, "npm", "install", "--prefix", ".", "--prefer-offline", sources[kind]());
    const project = join(work, `${kind}-project`);
    run(empty, "npx", "--no", "muster", "init", project, "--example", "linode-nomad");
    rmSync(empty, { recursive: true });

    run(project, "npm", "install", "--prefer-offline");
    run(project, "npx", "--no", "cdktf", "synth");
    expect(Object.keys(stackOf(project, "linode-nomad").resource.linode_instance).length).toBeGreaterThan(0);
    expect(
      ["aws", "azurerm"].filter((name) => existsSync(join(project, `node_modules/@cdktf/provider-${name}`))),
    ).toEqual([]);
  },
);

describe("in the project", () => {
  const project = join(work, "tarball-project");
  const installed = join(project, "node_modules/cdktf-muster");

  it("gives the command that installs missing bindings, and still synthesizes the rest", () => {
    copyFileSync(join(installed, "environments/aws-openshift.yaml"), join(project, "environments/aws-openshift.yaml"));
    const { status, stdout, stderr } = spawnSync("npm", ["start"], { cwd: project, env, encoding: "utf8" });
    expect(stderr).toMatch(/Run: npm install @cdktf\/provider-aws@\d/);
    expect([status, stdout]).toEqual([1, expect.stringContaining("linode-nomad")]);
  });

  it("type-checks and runs the example of a stack of one's own", () => {
    copyFileSync(join(installed, "examples/own-stack.ts"), join(project, "own-stack.ts"));
    run(project, process.execPath, require.resolve("typescript/bin/tsc"));
    run(project, process.execPath, "--import", "tsx", "own-stack.ts");
    const { resource } = stackOf(project, "lab");
    expect(resource.openstack_compute_instance_v2.web_1.stop_before_destroy).toBe(true);
    expect(resource.local_file.web_url.depends_on).toEqual(["null_resource.web_1_ready"]);
  });
});
