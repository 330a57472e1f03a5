import type { FileSettings } from "../../../rig/environment-file";
import { waitFor } from "../../../rig/wait";
import { recover } from "./recovery";
import { describeOn, diskIds, expectCleanDestroy, machineIds, summary, useRig, withEdit } from "./rig";

export interface FaultsTest {
  /** A file without `profile` and `pools`, whose hosts are single machines and not a set's members. */
  base: FileSettings;
  /** How the cloud words a refusal for quota. */
  quotaMessage: RegExp;
  /** The provider forgets a machine whose creation was interrupted. */
  needsRecovery?: boolean;
}

const slowStep = "echo started >>/var/lib/slow; until [ -e /var/lib/release ]; do sleep 1; done";

/** Each test adds hosts while something goes wrong, and then deploys again. */
export function faultsTest({ base, needsRecovery, quotaMessage }: FaultsTest) {
  describeOn(base.platform, `deploying again on ${base.platform} converges`, () => {
    const db = { count: 1, stateful: true, disks: { data: { sizeGiB: 10, mount: "/srv/data" } } };
    const rig = useRig("lab", { ...base, profile: "ansible", pools: { db } });
    let keptDisks: string[] = [];

    const count = () => rig().file.read().pools.db.count as number;
    const addHost = () => rig().edit(({ pools }) => pools.db.count++);

    async function expectConvergence() {
      await rig().apply();
      expect(summary(await rig().plan())).toEqual([]);
      const machines = await machineIds(rig());
      expect(machines).toHaveLength(count());
      expect((await rig().standIn.disks()).map(({ machineId }) => machineId).sort()).toEqual(machines);
      expect(await diskIds(rig())).toEqual(expect.arrayContaining(keptDisks));
      keptDisks = await diskIds(rig());
      expect(await rig().emitted.ssh(`db_${count()}`, "findmnt -n -o TARGET /srv/data")).toBe("/srv/data");
      expect(await rig().emitted.ssh("db_1", "cat /srv/data/kept")).toBe("kept");
    }

    /** Starts a deploy that adds a host, and returns once that host is in the middle of a step. */
    async function deployUntilMidStep() {
      const known = await machineIds(rig());
      rig().edit(
        ({ pools }) => (pools.db.hosts = { [++pools.db.count]: { steps: [slowStep, "echo ended >>/var/lib/slow"] } }),
      );
      const deploy = await rig().terraform.start("apply");
      await waitFor("the step", () => deploy.output().includes("step 1:") || deploy.child.exitCode !== null);
      const machine = (await rig().standIn.machines()).find(({ id }) => !known.includes(id))!;
      const address = machine.addresses[0]!;
      await waitFor("the step's first line", () => rig().hosts.exec(address, "cat /var/lib/slow || true"));
      return { deploy, address };
    }

    /** Starts an outage just as the next machine is made, when Terraform has yet to learn how that went. */
    function failOnceMachineExists(status: number, requests: number) {
      const outage = { status, remaining: requests };
      const known = new Set(
        rig()
          .emitted.hosts()
          .map(({ privateAddress }) => privateAddress),
      );
      const put = rig().hosts.put.bind(rig().hosts);
      const spy = jest.spyOn(rig().hosts, "put").mockImplementation((machine) => {
        put(machine);
        if (machine.addresses.some((address) => known.has(address))) return;
        rig().faults.outage = outage;
        spy.mockRestore();
      });
      return () => outage.remaining < requests;
    }

    beforeAll(async () => {
      await rig().apply();
      await rig().emitted.ssh("db_1", "echo kept | sudo tee /srv/data/kept");
    });
    afterEach(() => Object.assign(rig().faults, { outage: undefined, machineQuota: undefined, neverBoots: undefined }));

    it.each([429, 500])("after the API has answered %d for a while", async (status) => {
      addHost();
      const hasStruck = failOnceMachineExists(status, 4);
      await rig().terraform.attempt("apply");
      expect(hasStruck()).toBe(true);
      rig().faults.outage = undefined;
      await expectConvergence();
    });

    it("after the deploy was interrupted while a guarded machine was being made", async () => {
      addHost();
      // The outage holds Terraform in its wait, which the stand-in would otherwise end at once.
      const hasStruck = failOnceMachineExists(429, 10_000);
      const deploy = await rig().terraform.start("apply");
      await waitFor("the wait for the machine", hasStruck);
      deploy.child.kill("SIGINT");
      expect((await deploy.result).exitCode).toBe(1);
      rig().faults.outage = undefined;
      if (needsRecovery) await recover(rig());
      await expectConvergence();
    });

    it("after one host has never booted", async () => {
      addHost();
      const { name } = rig().file.cluster().hosts.at(-1)!;
      rig().faults.neverBoots = new RegExp(name);
      const impatient = (file: FileSettings) => (file.ssh.timeoutSeconds = 5);
      const failed = await withEdit(rig(), impatient, () => rig().terraform.attempt("apply"));
      expect(failed.output).toMatch(new RegExp(`with null_resource.db_${count()}_ready,[^]*timeout`));
      expect(rig().emitted.read("inventory.yaml")).toContain(name);
      rig().faults.neverBoots = undefined;
      await expectConvergence();
    });

    it("after SSH has dropped in the middle of a step", async () => {
      const { deploy, address } = await deployUntilMidStep();
      await rig().hosts.dropSessions(address);
      await rig().hosts.exec(address, "touch /var/lib/release");
      expect((await deploy.result).exitCode).toBe(0);
      await expectConvergence();
      expect(await rig().hosts.exec(address, "cat /var/lib/slow")).toBe("started\nended\n");
    });

    it("after a quota has refused host 7 of 10", async () => {
      rig().faults.machineQuota = 6;
      rig().edit(({ pools }) => (pools.db.count = 10));
      expect((await rig().terraform.attempt("apply")).output).toMatch(quotaMessage);
      expect(await machineIds(rig())).toHaveLength(6);
      rig().faults.machineQuota = undefined;
      await expectConvergence();
    });

    it("after the deploy was interrupted in the middle of a step", async () => {
      const { deploy, address } = await deployUntilMidStep();
      deploy.child.kill("SIGINT");
      expect((await deploy.result).output).toContain("Interrupt received");
      await rig().hosts.exec(address, "touch /var/lib/release");
      await expectConvergence();
      expect(await rig().hosts.exec(address, "cat /var/lib/slow")).toBe("started\nended\n");
    });

    it("after a host was deleted behind Terraform's back", async () => {
      await rig().standIn.deleteMachine((await rig().machine("db_1")).id);
      expect(await machineIds(rig())).toHaveLength(count() - 1);
      await expectConvergence();
    });

    it("and nothing was forgotten in the stand-in", () => expectCleanDestroy(rig()));
  });
}
