import type { FileSettings } from "../../../../rig/environment-file";
import { setBase } from "../../azure/base";
import { azureOf, expectHostsFileIsTrue, nodesOf, unwrapped } from "../../azure/sets";
import { applyEdit, describeOn, destroyedBy, diskIds, machineIds, summary, useRig, withEdit } from "../../support/rig";

const existing = (name: string) => ({ name, existing: true });

describeOn("azure", "a cluster that `muchos launch` made", () => {
  const rig = useRig("lake", {
    ...setBase,
    profile: "muchos",
    ssh: { ...setBase.ssh, bastion: { pool: "proxy" } },
    azure: {
      ...setBase.azure,
      resourceGroup: existing("accumulo-rg"),
      network: existing("vnet1"),
      subnet: existing("subnet1"),
    },
    disks: { data1: { sizeGiB: 64 } },
    steps: ["touch /var/lib/step-ran"],
    pools: {
      proxy: {},
      main: { count: 2, roles: { namenode: 1, resourcemanager: 1, accumulomaster: 1, zookeeper: 1, worker: "all" } },
    },
  });
  const ranStep = async (hostId: string) => (await rig().emitted.ssh(hostId, "ls /var/lib")).includes("step-ran");

  it("is not adopted with a count that would delete a member", async () => {
    const { machine, disk } = await rig().standIn.createMachine({ name: "gate", diskSizeGiB: 64 });
    const set = azureOf(rig()).estate.createScaleSet({ name: "lake-vmss1", capacity: 2, diskSizeGiB: 64 });
    rig().edit(({ pools }) => {
      pools.proxy = { hosts: { 1: { adopt: { id: machine.id, disks: { data1: disk.id } } } } };
      pools.main.azure = { adoptScaleSet: set.id };
    });
    const tooFew = ({ pools }: FileSettings) => (pools.main.count = 1);
    const { exitCode, output } = await withEdit(rig(), tooFew, () => rig().terraform.attempt("plan"));
    expect(unwrapped(output)).toContain("The adopted set has 2 members, and a count of 1 would delete some");
    expect(exitCode).toBe(1);
  });

  it("is adopted with its names, and with nothing replaced and no step run", async () => {
    const before = [await machineIds(rig()), await diskIds(rig())];
    expect(destroyedBy(await applyEdit(rig(), () => undefined))).toEqual([]);
    expect([await machineIds(rig()), await diskIds(rig())]).toEqual(before);
    expect(Object.keys(nodesOf(rig()))).toEqual(["gate", "lake-vmss1-0", "lake-vmss1-2"]);
    expect(rig().emitted.read("conf/azure_multiple_vmss_vars.yml")).toContain('name_suffix: "vmss1"');
    expect([await ranStep("proxy_1"), await ranStep("main_1"), await ranStep("main_2")]).toEqual([false, false, false]);
    expect(summary(await rig().plan())).toEqual([]);
  });

  it("runs the steps on a member that joins later", async () => {
    await applyEdit(rig(), ({ pools }) => pools.main.count++);
    expect([await ranStep("main_2"), await ranStep("main_3")]).toEqual([false, true]);
    await expectHostsFileIsTrue(rig());
  });

  it("never writes to the existing group, network or subnet", async () => {
    await rig().destroy();
    const writes = rig().requests.filter(
      ({ method, url }) => method !== "GET" && /(accumulo-rg|vnet1|subnet1)\?/.test(url),
    );
    expect(writes).toEqual([]);
    expect(await rig().standIn.leftovers()).toEqual([]);
  });
});
