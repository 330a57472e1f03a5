import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeInstallDirectory } from "../../../rig/profiles/openshift4/installer";
import { example } from "../../support/clusters";
import {
  applyEdit,
  describeOn,
  expectAnsibleReachesAll,
  expectCleanDestroy,
  hostsIn,
  summary,
  useRig,
} from "../support/rig";
import { deadlines, expectOrder, machineNames, nodeNames, openShift, refusal } from "./support";

describeOn("vsphere", "OpenShift 4 with the vSphere provider", () => {
  const rig = useRig("vsphere-openshift", example("vsphere-openshift", deadlines));
  const nodes = ["master1", "master2", "master3", "worker1", "worker2"];

  it("boots nodes that install themselves from guestinfo", async () => {
    await rig().apply();
    const events = openShift(rig()).events.join("\n");
    expect(events).not.toContain("before its DNS");
    expectOrder(events, "bootstrap booted", "master2 booted", "worker2 powered on", "worker2 is ready");
    expect(await nodeNames(rig())).toEqual(nodes);
    await expectAnsibleReachesAll(rig());
    expect(summary(await rig().plan())).toEqual([]);
  });

  it("neither reboots nor replaces a node for a new template or new Ignition files", async () => {
    const { world, installDirectory, events } = openShift(rig());
    const seen = events.length;
    await rig().standIn.publishNewerImage();
    await writeInstallDirectory(world, installDirectory);
    expect(summary(await applyEdit(rig(), (file) => (file.image = "rhcos-4.21")))).toEqual([
      "replace null_resource.end_bootstrap",
      "replace null_resource.offer_ignition",
    ]);
    expect(events.slice(seen)).toEqual([]);
  });

  it("refuses to make the bootstrap machine again, even if someone has deleted it", async () => {
    const { terraform } = rig();
    const state = (await terraform.run("state", "pull")).stdout;
    // To a plan, a forgotten machine and a deleted one are the same, and this one is still needed below.
    await terraform.run("state", "rm", "vsphere_virtual_machine.bootstrap_1");
    expect(await refusal(rig(), "plan")).toContain("bootstrapping_has_ended__set_bootstrap_done");
    writeFileSync(join(rig().directory, "state", `${rig().name}.tfstate`), state);
  });

  it("deletes the bootstrap machine alone when the file says done", async () => {
    expect(hostsIn(await applyEdit(rig(), ({ openshift4 }) => (openshift4.bootstrap = "done")))).toEqual([
      "bootstrap_1",
    ]);
    expect(await machineNames(rig())).toEqual(nodes);
  });

  it("touches no node, and destroys cleanly, once the installation directory is gone", async () => {
    rmSync(openShift(rig()).installDirectory, { recursive: true });
    expect(hostsIn(await rig().plan())).toEqual([]);
    await expectCleanDestroy(rig());
  });
});
