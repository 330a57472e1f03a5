import { copyFileSync } from "node:fs";
import { join } from "node:path";
import type { FileSettings } from "../../../rig/environment-file";
import { makeLoginKey } from "../../../rig/login-key";
import { applyEdit, describeOn, destroyedBy, diskIds, expectAnsibleReachesAll, expectCleanDestroy } from "./rig";
import { hostsIn, machineIds, summary, useRig, withEdit } from "./rig";

export interface DayTwoTest {
  /** A file without `profile` and `pools`, whose hosts are single machines and not a set's members. */
  base: FileSettings;
  /** An edit of a setting that replaces the machines of the pool that it is given. */
  replacingEdit?: (pool: FileSettings) => void;
  /** Whether a rebuilt host keeps its private address. */
  keepsAddress: boolean;
}

const gib = 2 ** 30;
const data = { sizeGiB: 10, mount: "/srv/data" };
// Each run of it leaves a line with the moments of its start and end.
const timedStep = 'start=$(date +%s%N); sleep 1; echo "$start $(date +%s%N)" >>/var/lib/runs';

/** Changes to a live cluster: db_1 and db_3 with a data disk each, and the stateful host vault_1. */
export function dayTwoTest({ base, replacingEdit, keepsAddress }: DayTwoTest) {
  describeOn(base.platform, `day two on ${base.platform}`, () => {
    const rig = useRig("lab", {
      ...base,
      profile: "ansible",
      pools: {
        db: { count: 2, retired: [2], disks: { data }, steps: [timedStep] },
        vault: { count: 1, stateful: true },
      },
    });
    const ssh = (hostId: string, script: string) => rig().emitted.ssh(hostId, script);
    const runsOn = async (hostId: string) => (await ssh(hostId, "cat /var/lib/runs")).split("\n");

    it("formats and mounts each data disk", async () => {
      await rig().apply();
      for (const host of ["db_1", "db_3"]) {
        expect(await ssh(host, "findmnt -n -o FSTYPE /srv/data")).toBe("ext4");
        await ssh(host, `echo ${host} | sudo tee /srv/data/kept /var/lib/on-root-disk`);
      }
    });

    it.each<[string, (pools: FileSettings) => void]>([
      ["a lowered count", (pools) => (pools.db.count = 1)],
      ["a renamed pool", (pools) => ((pools.store = pools.db), delete pools.db)],
      ["a renamed disk", (pools) => (pools.db.disks = { files: data })],
      ["a number taken out of retired", (pools) => (pools.db.retired = [])],
      ["a removed pool of stateful hosts", (pools) => delete pools.vault],
    ])("refuses %s, and names the remedy", async (_, edit) => {
      const refused = await withEdit(
        rig(),
        ({ pools }) => edit(pools),
        () => rig().terraform.attempt("plan"),
      );
      expect(refused.output).toMatch(/Instance cannot be destroyed[^]*retired\w*protect_false/);
      expect(refused.exitCode).toBe(1);
    });

    it.each<[string, (pool: FileSettings) => void]>([
      ["its generation", (pool) => (pool.hosts = { 1: { generation: 1 } })],
      ...(replacingEdit ? [["a setting", replacingEdit] as [string, typeof replacingEdit]] : []),
    ])("refuses to replace a stateful host by %s, until the file says that it is not stateful", async (_, edit) => {
      const refused = await withEdit(
        rig(),
        ({ pools }) => edit(pools.vault),
        () => rig().terraform.attempt("plan"),
      );
      expect(refused.output).toMatch(/Instance cannot be destroyed[^]*vault_1__to_replace_it_set_stateful_false/);

      const lift = ({ pools }: FileSettings) => (edit(pools.vault), (pools.vault.stateful = false));
      const plan = await withEdit(rig(), lift, () => rig().plan());
      expect(destroyedBy(plan)).toContainEqual(expect.stringMatching(/^replace \w+\.vault_1$/));
      expect(hostsIn(plan)).toEqual(["vault_1"]);
    });

    it("refuses a destroy", async () => {
      const before = await machineIds(rig());
      expect((await rig().terraform.attempt("destroy")).output).toContain("Instance cannot be destroyed");
      expect(await machineIds(rig())).toEqual(before);
    });

    it("rotates the login key with no host replaced, and the old key stops working", async () => {
      const newKey = await makeLoginKey(join(rig().directory, "new-key"));
      const oldKey = join(rig().directory, "old-key");
      const copyKey = (from: string, to: string) => {
        for (const ending of ["", ".pub"]) copyFileSync(from + ending, to + ending);
      };
      const adding = await applyEdit(rig(), (file) => (file.ssh.publicKeys = [rig().key.publicKey, newKey.publicKey]));
      copyKey(rig().key.file, oldKey);
      copyKey(newKey.file, rig().key.file);
      const removing = await applyEdit(rig(), (file) => (file.ssh.publicKeys = [newKey.publicKey]));
      expect(destroyedBy([...adding, ...removing]).filter((line) => /\.(db|vault)_\d/.test(line))).toEqual([]);

      copyKey(oldKey, rig().key.file);
      for (const host of ["db_1", "db_3", "vault_1"]) {
        expect((await rig().emitted.trySsh(host, "true")).output).toContain("Permission denied");
      }
      copyKey(newKey.file, rig().key.file);
      await expectAnsibleReachesAll(rig());
      expect(await runsOn("db_1")).toHaveLength(1);
    });

    it("rebuilds one host by its generation, with a fresh system and the same data", async () => {
      const before = { disks: await diskIds(rig()), address: rig().emitted.host("db_1").privateAddress };
      const plan = await applyEdit(rig(), ({ pools }) => (pools.db.hosts = { 1: { generation: 1 } }));

      expect(hostsIn(plan)).toEqual(["db_1"]);
      expect(await diskIds(rig())).toEqual(before.disks);
      expect(await ssh("db_1", "cat /srv/data/kept; test ! -e /var/lib/on-root-disk")).toBe("db_1");
      expect(await runsOn("db_1")).toHaveLength(1);
      if (keepsAddress) expect(rig().emitted.host("db_1").privateAddress).toBe(before.address);
    });

    it("grows a disk and adds another, and the file systems follow", async () => {
      const logs = { sizeGiB: 10, mount: "/srv/logs", filesystem: "xfs" };
      const plan = await applyEdit(rig(), ({ pools }) => (pools.db.disks = { data: { ...data, sizeGiB: 20 }, logs }));

      expect(hostsIn(plan)).toEqual(["db_1", "db_3"]);
      expect(destroyedBy(plan)).toEqual([]);
      for (const host of ["db_1", "db_3"]) {
        expect(await ssh(host, "findmnt -nb -o SIZE /srv/data; cat /srv/data/kept")).toBe(`${20 * gib}\n${host}`);
        expect(await ssh(host, "findmnt -n -o FSTYPE /srv/logs")).toBe("xfs");
      }
    });

    it("runs no edited step until asked, and then one host at a time", async () => {
      rig().edit(({ pools }) => pools.db.steps.push({ run: "touch /var/lib/added", reboot: true }));
      expect(summary(await rig().plan())).toEqual([]);

      await applyEdit(rig(), ({ pools }) => (pools.db.rerunSteps = 1));
      const [first, second] = [await runsOn("db_1"), await runsOn("db_3")];
      expect([first.length, second.length]).toEqual([2, 2]);
      const firstDone = BigInt(await ssh("db_1", "sudo date -r /var/lib/muster/steps-done +%s%N"));
      expect(BigInt(second[1]!.split(" ")[0]!)).toBeGreaterThan(firstDone);
      expect(await ssh("db_3", "ls /var/lib/added; cat /srv/data/kept")).toBe("/var/lib/added\ndb_3");
    });

    it("deletes a host and a disk when the file says so in words", async () => {
      const { id: retired } = await rig().machine("db_3");
      await applyEdit(rig(), ({ pools }) => {
        Object.assign(pools.db, { count: 1, retired: [2, 3] });
        pools.db.disks.logs = "removed";
      });

      expect(await machineIds(rig())).not.toContain(retired);
      expect(await rig().standIn.disks()).toMatchObject([{ sizeGiB: 20, machineId: (await rig().machine("db_1")).id }]);
      expect(await ssh("db_1", "cat /srv/data/kept; ! grep /srv/logs /etc/fstab")).toBe("db_1");
      expect(summary(await rig().plan())).toEqual([]);
    });

    it("leaves nothing in the stand-in once protection is lifted", () => expectCleanDestroy(rig()));
  });
}
