import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { App } from "cdktf";
import type { LoggedRequest } from "../../../rig/api-server";
import type { FileSettings } from "../../../rig/environment-file";
import { succeeded } from "../../../rig/process";
import type { Rig } from "../../../rig/rig";
import { Terraform } from "../../../rig/terraform";
import { ClusterStack } from "../../../stacks/cluster-stack";
import { clusterOf } from "../../support/clusters";
import { describeOn, expectCleanDestroy, machineIds, summary, useRig } from "./rig";

export interface RecoveryTest {
  /** A file without `profile` and `pools`, with as many kinds of resource as the platform has. */
  base: FileSettings;
  /** More pools, of one host each. */
  pools?: FileSettings;
  /**
   * The calls at which Terraform is killed, in the order of a deploy, as patterns of "METHOD url body".
   * The last one is made for each new host, once its machine exists.
   */
  moments: Record<string, RegExp>;
}

function childrenOf(pid: number): number[] {
  const tasks = join("/proc", String(pid), "task");
  const lists = readdirSync(tasks).map((task) => readFileSync(join(tasks, task, "children"), "utf8"));
  return lists.join(" ").split(" ").filter(Boolean).map(Number);
}

/** Kills Terraform and its providers when the stand-in has carried out a call, and before they hear of it. */
async function deployUntilKilled(rig: Rig, call: RegExp) {
  const deploy = await rig.terraform.start("apply");
  const requests = rig.requests as LoggedRequest[];
  const spy = jest.spyOn(requests, "push").mockImplementation(({ method, url, body }) => {
    if (!deploy.child.killed && call.test(`${method} ${url} ${body}`)) {
      // Stopped first, so that it starts no provider and records no failure meanwhile.
      process.kill(deploy.child.pid!, "SIGSTOP");
      const providers = childrenOf(deploy.child.pid!);
      for (const pid of providers) process.kill(pid, "SIGKILL");
      deploy.child.kill("SIGKILL");
    }
    return 0;
  });
  const { exitCode, output } = await deploy.result;
  spy.mockRestore();
  expect({ exitCode, output }).toMatchObject({ exitCode: 128 });
}

const stateFile = (rig: Rig) => join(rig.directory, "state", `${rig.name}.tfstate`);

function tryRecover(rig: Rig, ...flags: string[]) {
  rig.env.CDKTF_OUTDIR = join(rig.directory, "cdktf.out");
  return rig.muster("recover", rig.name, ...flags);
}

/** Follows docs/recovery.md, and returns what the command printed. */
export async function recover(rig: Rig) {
  let result = await tryRecover(rig, "--auto-approve");
  if (result.output.includes("was cut short")) {
    if (result.output.includes(".backup over it")) copyFileSync(`${stateFile(rig)}.backup`, stateFile(rig));
    else rmSync(stateFile(rig));
    result = await tryRecover(rig, "--auto-approve");
  }
  return succeeded(result, "muster recover").stdout;
}

/** Kills Terraform at several moments of a create. */
export function recoveryTest({ base, pools = {}, moments }: RecoveryTest) {
  describeOn(base.platform, `after Terraform is killed on ${base.platform}`, () => {
    const db = { count: 1, stateful: true, disks: { data: { sizeGiB: 10, mount: "/srv/data" } } };
    const rig = useRig("lab", { ...base, profile: "ansible", pools: { "main-db": db, ...pools } });
    const lastMoment = Object.values(moments).at(-1)!;
    const readState = () => (existsSync(stateFile(rig())) ? readFileSync(stateFile(rig()), "utf8") : "");

    /** A remote backend is written only every 20 seconds, so it can miss all that a deploy has made. */
    async function deployUntilKilledUnrecorded() {
      const before = readState();
      await deployUntilKilled(rig(), lastMoment);
      writeFileSync(stateFile(rig()), before);
    }

    async function expectConvergence() {
      await rig().apply();
      expect(summary(await rig().plan())).toEqual([]);
      const { hosts } = rig().file.cluster();
      expect(await machineIds(rig())).toHaveLength(hosts.length);
      expect(await rig().standIn.disks()).toHaveLength(hosts.flatMap(({ disks }) => disks).length);
      for (const { id } of hosts.filter(({ disks }) => disks.length > 0)) {
        expect(await rig().emitted.ssh(id, "findmnt -n -o TARGET /srv/data")).toBe("/srv/data");
      }
    }

    it("recover takes nothing from another cluster whose resources have the same names", async () => {
      const outdir = join(rig().directory, "neighbour");
      const file = { ...rig().file.read(), readiness: false, protect: false, pools: { db } };
      const app = new App({ outdir });
      new ClusterStack(app, clusterOf(file, { name: "lab-main" }), { projectFolder: outdir });
      app.synth();
      const neighbour = new Terraform(join(outdir, "stacks", "lab-main"), () => ({ env: rig().env, parallelism: 1 }));
      await neighbour.run("apply");

      expect(await recover(rig())).toContain("Nothing of this cluster's was found");
      await neighbour.run("destroy");
    });

    it("a first deploy of which nothing was recorded is recovered, and a destroy leaves nothing", async () => {
      await deployUntilKilledUnrecorded();
      expect(await recover(rig())).toMatch(/Imported \d+ resources/);
      await expectCleanDestroy(rig());
      rig().edit((file) => delete file.protect);
    });

    it.each(Object.entries(moments))("what it was making is recovered: %s", async (_, call) => {
      await deployUntilKilled(rig(), call);
      expect(await recover(rig())).toMatch(/Imported \d+ resource/);
    });

    it("the next deploy finishes the cluster, with nothing twice", expectConvergence);

    it("a new host is recovered only once the user agrees, and the live one keeps its machine and data", async () => {
      await rig().emitted.ssh("main-db_1", "echo kept | sudo tee /srv/data/kept /var/lib/kept");
      rig().edit(({ pools }) => pools["main-db"].count++);
      await deployUntilKilledUnrecorded();

      const before = readState();
      const unasked = await tryRecover(rig());
      expect(unasked).toMatchObject({ exitCode: 1, stdout: expect.stringContaining(".main-db_2 ") });
      expect(readState()).toBe(before);

      await recover(rig());
      await expectConvergence();
      expect(await rig().emitted.ssh("main-db_1", "cat /srv/data/kept /var/lib/kept")).toBe("kept\nkept");
    });

    it("a state that was cut short is recovered from its backup, and a destroy leaves nothing", async () => {
      rig().edit(({ pools }) => pools["main-db"].count++);
      await deployUntilKilled(rig(), lastMoment);
      truncateSync(stateFile(rig()), 100);
      expect(await recover(rig())).toContain(".main-db_3 ");
      await expectCleanDestroy(rig());
    });
  });
}
