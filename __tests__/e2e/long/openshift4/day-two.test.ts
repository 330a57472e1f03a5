import { rmSync } from "node:fs";
import { join } from "node:path";
import { example } from "../../../support/clusters";
import { balancedTo, deadlines, domain, machineNames, openShift } from "../../openshift4/support";
import { applyEdit, describeOn, destroyedBy, hostsIn, summary, useRig } from "../../support/rig";

describeOn("vsphere", "a running compact OpenShift 4 cluster", () => {
  // Like the original's clusters, which have no anti-affinity rule.
  const pools = { master: { vsphere: { antiAffinity: false } }, worker: { count: 0 } };
  const rig = useRig("oak", example("vsphere-openshift", deadlines, { pools }));
  const masters = ["master1", "master2", "master3"];

  beforeAll(async () => {
    await rig().apply();
    await applyEdit(rig(), ({ openshift4 }) => (openshift4.bootstrap = "done"));
  });

  it("takes a rebuilt master back in", async () => {
    const plan = await applyEdit(rig(), ({ pools }) => (pools.master.hosts = { 2: { generation: 1, protect: false } }));
    expect(hostsIn(plan)).toEqual(["master_2"]);
    expect(openShift(rig()).events.filter((event) => event === "master2 is ready")).toHaveLength(2);
  });

  it("is adopted with no machine booted or replaced", async () => {
    const { events } = openShift(rig());
    const seen = events.length;
    const machines = await rig().standIn.machines();
    rmSync(join(rig().directory, "state"), { recursive: true });
    const plan = await applyEdit(rig(), ({ pools, vsphere }) => {
      vsphere.existingFolder = true;
      const adopt = (name: string) => ({
        adopt: { id: machines.find((each) => each.name === `${name}.${domain}`)!.id },
      });
      pools.master.hosts = Object.fromEntries(masters.map((name, index) => [index + 1, adopt(name)]));
    });
    expect(destroyedBy(plan)).toEqual([]);
    expect(events.slice(seen)).toEqual([]);
    expect(await machineNames(rig())).toEqual(masters);
    expect(await balancedTo(rig(), "api")).toEqual(masters);
    expect(summary(await rig().plan())).toEqual([]);
  });
});
