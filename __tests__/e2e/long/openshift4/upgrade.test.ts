import { balancedTo, nodeNames, openShift } from "../../openshift4/support";
import { deployFormat1, format1File } from "../../support/format-1";
import { applyEdit, describeOn, hostsIn, summary, useRig } from "../../support/rig";
import { harmIn } from "../../support/upgrade";

describeOn("vsphere", "an OpenShift 4 cluster of format 1", () => {
  const rig = useRig("openshift4", format1File("openshift4"));
  const observe = async () => ({
    machines: await rig().standIn.machines(),
    nodes: await nodeNames(rig()),
    api: await balancedTo(rig(), "api"),
    events: [...openShift(rig()).events],
  });

  beforeAll(async () => {
    await deployFormat1(rig());
    rig().edit(({ openshift4 }) => (openshift4.bootstrap = "done"));
    await deployFormat1(rig(), "openshift4-bootstrapped");
  });

  it("takes today's code with no machine or record deleted, replaced or booted", async () => {
    const before = await observe();
    expect(before.nodes).toHaveLength(5);
    expect(harmIn(rig(), await rig().plan())).toEqual([]);
    await rig().terraform.run("apply", "plan");
    expect(await observe()).toEqual(before);
    expect(summary(await rig().plan())).toEqual([]);
  });

  it("is still guarded", async () => {
    expect((await rig().terraform.attempt("plan", "-destroy")).output).toContain("Instance cannot be destroyed");
  });

  it("takes a new worker, and a rebuilt one back in", async () => {
    const plan = await applyEdit(rig(), ({ pools }) =>
      Object.assign(pools.worker, { count: 3, hosts: { 1: { generation: 1 } } }),
    );
    expect(hostsIn(plan)).toEqual(["worker_1", "worker_3"]);
    expect(await nodeNames(rig())).toContain("worker3");
    expect(openShift(rig()).events.filter((event) => event === "worker1 is ready")).toHaveLength(2);
  });
});
