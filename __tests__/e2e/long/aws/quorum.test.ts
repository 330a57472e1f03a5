import { base } from "../../aws/base";
import { expectQuorumRefusal, onMasters, quorumTest } from "../../support/quorum";
import { applyEdit, useRig } from "../../support/rig";

quorumTest({ base, resized: { size: "m7i.xlarge" } });

describe("the volumes of a quorum on EC2, whose hosts stop to lose one", () => {
  const volume = { sizeGiB: 10 };
  const master = { count: 3, disks: { data: volume, spare: { ...volume, scratch: true } } };
  const rig = useRig("lab", { ...base, profile: "kubernetes", readiness: false, protect: false, pools: { master } });

  it("are not removed or renamed on every member at once", async () => {
    await rig().apply();
    await expectQuorumRefusal(rig(), onMasters({ disks: { data: "removed" } }));
    await expectQuorumRefusal(rig(), ({ pools }) => (pools.master.disks = { files: volume }));
  });

  it("are added everywhere at once, as a scratch one is removed, and go host by host", async () => {
    await applyEdit(rig(), onMasters({ disks: { logs: volume, spare: "removed" } }));
    for (const number of [1, 2])
      await applyEdit(rig(), onMasters({ hosts: { [number]: { disks: { data: "removed" } } } }));
    await applyEdit(rig(), onMasters({ disks: { data: "removed" } }));
    expect(await rig().standIn.disks()).toHaveLength(3);
  });
});
