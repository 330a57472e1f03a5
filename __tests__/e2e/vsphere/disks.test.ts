import { run } from "../../../rig/process";
import type { FileSettings } from "../../../rig/environment-file";
import { applyEdit, describeOn, diskIds, hostsIn, summary, useRig, withEdit } from "../support/rig";
import { base } from "./base";

describeOn("vsphere", "disks on vSphere", () => {
  const data = { sizeGiB: 10, mount: "/srv/data" };
  const rig = useRig("lab", { ...base, profile: "ansible", pools: { db: { disks: { data } } } });
  const refusalOf = async (edit: (file: FileSettings) => void) => {
    const { exitCode, output } = await withEdit(rig(), edit, () => rig().terraform.attempt("plan"));
    expect(exitCode).toBe(1);
    return output.replace(/\s+/g, " ");
  };

  beforeAll(async () => {
    await rig().apply();
    await rig().emitted.ssh("db_1", "echo kept | sudo tee /srv/data/kept");
  });

  it("refuses to shrink a disk", async () => {
    const refusal = await refusalOf(({ pools }) => (pools.db.disks.data.sizeGiB = 5));
    expect(refusal).toContain("The disk data has 10 GiB, and cannot shrink");
  });

  it("puts only new disks on another datastore", async () => {
    const plan = await applyEdit(rig(), ({ vsphere, pools }) => {
      vsphere.datastore = "bulk";
      pools.db.disks = { added: { sizeGiB: 5, mount: "/srv/added" }, data };
    });
    expect(summary(plan).filter((line) => line.includes("db_1_data"))).toEqual([]);
    expect(await diskIds(rig())).toEqual(["[bulk] lab-disks/db_1_added.vmdk", "[ssd] lab-disks/db_1_data.vmdk"]);
    expect(summary(await rig().plan())).toEqual([]);
  });

  it("never detaches or deletes a disk that a storage driver has attached", async () => {
    const { VSPHERE_SERVER, VSPHERE_USER, VSPHERE_PASSWORD } = rig().env;
    const env = { ...rig().env, GOVC_URL: `${VSPHERE_USER}:${VSPHERE_PASSWORD}@${VSPHERE_SERVER}` };
    const machine = (await rig().machine("db_1")).id;
    await run("govc", ["vm.disk.create", "-vm", machine, "-ds", "ssd", "-name", "lab-disks/volume", "-size", "1G"], {
      env,
    });

    expect(await refusalOf(() => undefined)).toContain("would lose a disk that Muster did not attach");
    rig().edit(({ vsphere }) => (vsphere.keepForeignDisks = true));
    expect(summary(await rig().plan())).toEqual([]);

    const plan = await applyEdit(rig(), ({ pools }) => (pools.db.hosts = { 1: { generation: 1 } }));
    expect(hostsIn(plan)).toEqual(["db_1"]);
    expect(await diskIds(rig())).toContain("[ssd] lab-disks/volume.vmdk");
    expect(await rig().emitted.ssh("db_1", "cat /srv/data/kept")).toBe("kept");
  });

  it("refuses to adopt a machine in a way that would delete its disk", async () => {
    const { machine, disk } = await rig().standIn.createMachine({ name: "veteran", diskSizeGiB: 10 });
    const adopting = (host: FileSettings) => (file: FileSettings) =>
      (file.pools.old = { vsphere: { keepForeignDisks: false }, hosts: { 1: host } });
    const withDisk = (file: string) => ({ disks: { data }, adopt: { id: machine.id, disks: { data: file } } });

    const lost = "would lose a disk that Muster did not attach";
    expect(await refusalOf(adopting({ adopt: { id: machine.id } }))).toContain(lost);
    expect(await refusalOf(adopting({ ...withDisk(disk.id), generation: 1 }))).toContain(lost);
    expect(await refusalOf(adopting(withDisk("[ssd] lab-disks/volume.vmdk")))).toContain(
      "would not hold its disk data",
    );
  });

  it("neither restarts nor resizes an adopted machine, yet grows its disk and adds another", async () => {
    const { machine, disk } = await rig().standIn.createMachine({ name: "elder", diskSizeGiB: 10 });
    const before = rig().requests.length;
    await applyEdit(rig(), ({ pools }) => {
      const hosts = { 1: { adopt: { id: machine.id, disks: { data: disk.id } } } };
      pools.old = { vsphere: { keepForeignDisks: false, cores: 8 }, disks: { data: { sizeGiB: 10 } }, hosts };
    });
    await applyEdit(rig(), ({ pools }) => (pools.old.disks = { added: { sizeGiB: 5 }, data: { sizeGiB: 20 } }));

    expect(JSON.stringify(rig().requests.slice(before))).not.toMatch(/PowerOffVM_Task|ShutdownGuest|numCPUs>8/);
    const held = (await rig().standIn.disks()).filter(({ machineId }) => machineId === machine.id);
    expect(held.map(({ sizeGiB }) => sizeGiB)).toEqual([20, 5]);
    expect(summary(await rig().plan())).toEqual([]);
  });
});
