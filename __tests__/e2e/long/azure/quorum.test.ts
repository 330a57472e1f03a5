import { base, setBase } from "../../azure/base";
import { expectQuorumRefusal, onMasters, quorumTest } from "../../support/quorum";
import { applyEdit, summary, useRig } from "../../support/rig";

quorumTest({ base, resized: { size: "Standard_D8s_v5" } });

describe("the disks of a quorum of lone VMs", () => {
  const master = { count: 3, disks: { data: { sizeGiB: 10, azure: { caching: "None" } }, logs: { sizeGiB: 10 } } };
  const rig = useRig("lab", { ...base, profile: "kubernetes", readiness: false, pools: { master } });

  it("grow and go on every member at once, unless Azure would stop the VMs for it", async () => {
    await rig().apply();
    await expectQuorumRefusal(rig(), onMasters({ disks: { data: { sizeGiB: 4096 } } }));
    await applyEdit(rig(), onMasters({ disks: { data: { sizeGiB: 4000 }, logs: "removed" } }));
    expect((await rig().standIn.disks()).map(({ sizeGiB }) => sizeGiB)).toEqual([4000, 4000, 4000]);
  });
});

describe("a quorum in a scale set", () => {
  const master = { count: 3, azure: { scaleSet: true } };
  const rig = useRig("lab", { ...setBase, profile: "kubernetes", protect: false, pools: { master } });

  it("is not replaced, shrunk by two or turned into lone VMs at once", async () => {
    await rig().apply();
    for (const patch of [{ azure: { spot: true } }, { count: 1 }, { azure: { scaleSet: false } }])
      await expectQuorumRefusal(rig(), onMasters(patch));
  });

  it("takes a new size, which restarts no member", async () => {
    await applyEdit(rig(), onMasters({ size: "Standard_D8s_v5" }));
    expect(summary(await rig().plan())).toEqual([]);
  });
});
