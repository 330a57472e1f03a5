import { rmSync } from "node:fs";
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
import { expectOrder, machineNames, nodeNames, openShift } from "./support";

describeOn("vsphere", "OpenShift 4 with the vSphere provider", () => {
  const rig = useRig("vsphere-openshift", example("vsphere-openshift"));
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
