import { copyFileSync } from "node:fs";
import { join } from "node:path";
import type { FileSettings } from "../../../../rig/environment-file";
import { makeLoginKey } from "../../../../rig/login-key";
import { setBase } from "../../azure/base";
import { azureOf, unwrapped } from "../../azure/sets";
import { applyEdit, describeOn, destroyedBy, diskIds, expectAnsibleReachesAll } from "../../support/rig";
import { expectCleanDestroy, hostsIn, machineIds, summary, useRig, withEdit } from "../../support/rig";

const data = { sizeGiB: 10, mount: "/srv/data" };

describeOn("azure", "day two on a scale set", () => {
  const db = { count: 3, disks: { data }, zones: ["1", "2"], azure: { publicAddress: true } };
  const rig = useRig("lab", { ...setBase, profile: "ansible", pools: { db } });
  const ssh = (hostId: string, script: string) => rig().emitted.ssh(hostId, script);
  const attempt = async (subcommand: string) => {
    const { exitCode, output } = await rig().terraform.attempt(subcommand);
    return { exitCode, output: unwrapped(output) };
  };
  const failure = (text: string) => ({ exitCode: 1, output: expect.stringContaining(text) });

  it("mounts each member's disk, through its public address", async () => {
    await rig().apply();
    expect(rig().emitted.host("db_1").address).toMatch(/^198\.18\./);
    expect(await ssh("db_1", "echo kept | sudo tee /srv/data/kept; findmnt -n -o FSTYPE /srv/data")).toBe("kept\next4");
  });

  it.each<[string, (pool: FileSettings) => void]>([
    ["shrinking", (pool) => (pool.count = 2)],
    ["another offer", (pool) => (pool.image = "rockylinux-x86_64|resf|9-base|latest")],
    ["spot", (pool) => (pool.azure.spot = true)],
    ["a zone less", (pool) => (pool.zones = ["1"])],
    ["lone VMs in its place", (pool) => (pool.azure.scaleSet = false)],
    ["a disk less", (pool) => delete pool.disks],
  ])("refuses %s", async (_, edit) => {
    const refused = await withEdit(
      rig(),
      ({ pools }) => edit(pools.db),
      () => attempt("plan"),
    );
    expect(refused).toEqual(failure("Instance cannot be destroyed"));
  });

  it("refuses an edit that shifts a disk's LUN", async () => {
    const edit = ({ pools }: FileSettings) => (pools.db.disks = { logs: { sizeGiB: 10 }, data });
    expect(await withEdit(rig(), edit, () => attempt("plan"))).toEqual(failure("Set disks.data.azure.lun to 0"));
  });

  it("stops with the command that gives members a new or larger disk, and then the file systems follow", async () => {
    rig().edit(
      ({ pools }) => (pools.db.disks = { data: { ...data, sizeGiB: 20 }, logs: { sizeGiB: 10, mount: "/srv/logs" } }),
    );
    expect(await attempt("apply")).toEqual(
      failure("az vmss update-instances --resource-group 'lab-westus2' --name lab-db"),
    );
    const { scaleSets, store } = azureOf(rig());
    scaleSets.upgradeMembers(store.all("virtualMachineScaleSets")[0]!.id);
    await rig().apply();
    const script = "findmnt -nb -o SIZE /srv/data; findmnt -n -o FSTYPE /srv/logs; cat /srv/data/kept";
    expect(await ssh("db_1", script)).toBe(`${20 * 2 ** 30}\next4\nkept`);
  });

  it("rotates the login key on old members and new ones, with none replaced", async () => {
    const newKey = await makeLoginKey(join(rig().directory, "new-key"));
    await applyEdit(rig(), (file) => (file.ssh.publicKeys = [rig().key.publicKey, newKey.publicKey]));
    for (const ending of ["", ".pub"]) copyFileSync(newKey.file + ending, rig().key.file + ending);
    const plan = await applyEdit(rig(), (file) => (file.ssh.publicKeys = [newKey.publicKey]));
    expect(destroyedBy(plan)).toEqual([]);
    expect(await ssh("db_2", "cat .ssh/authorized_keys")).not.toContain(rig().key.publicKey.split(" ")[1]);
    await applyEdit(rig(), ({ pools }) => (pools.db.count = 4));
    await expectAnsibleReachesAll(rig());
  });

  it("still reaches a member that was made without a host key, once new ones get one again", async () => {
    await rig().standIn.deleteMachine((await rig().machine("db_4")).id);
    await applyEdit(rig(), (file) => (file.ssh.makeHostKey = false));
    await applyEdit(rig(), (file) => (file.ssh.makeHostKey = true));
    await expectAnsibleReachesAll(rig());
  });

  it("converges after a quota has refused its growth", async () => {
    rig().faults.machineQuota = 4;
    rig().edit(({ pools }) => (pools.db.count = 5));
    expect(await attempt("apply")).toEqual(failure("Regional Cores quota"));
    rig().faults.machineQuota = undefined;
    await rig().apply();
    expect(await machineIds(rig())).toHaveLength(5);
    expect(await ssh("db_5", "findmnt -n -o TARGET /srv/data")).toBe("/srv/data");
  });

  it("replaces a member that was deleted behind Terraform's back, and makes it ready", async () => {
    await rig().standIn.deleteMachine((await rig().machine("db_2")).id);
    await rig().apply();
    expect(summary(await rig().plan())).toEqual([]);
    expect(await ssh("db_5", "findmnt -n -o TARGET /srv/data")).toBe("/srv/data");
  });

  it("warns of a shortage at plan, and fails on it at apply", async () => {
    azureOf(rig()).scaleSets.deleteMember((await rig().machine("db_5")).id, true);
    const shortage = "lists 4 members with an address, not 5";
    expect(await attempt("plan")).toEqual({ exitCode: 0, output: expect.stringContaining(shortage) });
    expect(await attempt("apply")).toEqual(failure(shortage));
    expect(rig().emitted.host("db_5").privateAddress).toBe("missing.invalid");
  });

  it("shrinks once the file retires the numbers above its count", async () => {
    const disks = await diskIds(rig());
    const plan = await applyEdit(rig(), ({ pools }) => Object.assign(pools.db, { count: 3, retired: [4, 5] }));
    expect(hostsIn(plan)).not.toContain("db_1");
    expect(await machineIds(rig())).toHaveLength(3);
    expect(disks).toEqual(expect.arrayContaining(await diskIds(rig())));
    expect(await ssh("db_1", "cat /srv/data/kept")).toBe("kept");
    expect(summary(await rig().plan())).toEqual([]);
  });

  it("leaves nothing in the stand-in once protection is lifted", () => expectCleanDestroy(rig()));
});
