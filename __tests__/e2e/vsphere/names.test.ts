import { describeOn, summary, useRig } from "../support/rig";
import { base } from "./base";

describeOn("vsphere", "names that vCenter escapes, or that its finder would take for patterns", () => {
  const rig = useRig("lab", {
    ...base,
    profile: "ansible",
    readiness: false,
    image: "templates/rocky [9]",
    vsphere: { ...base.vsphere, network: "10.4.0.0/24 [dmz]", cluster: "compute [a]", resourcePool: "teams/50% [b]" },
    pools: { web: {} },
  });

  it("are found as the file writes them", async () => {
    await rig().apply();
    expect(await rig().standIn.machines()).toHaveLength(1);
    expect(summary(await rig().plan())).toEqual([]);
  });
});
