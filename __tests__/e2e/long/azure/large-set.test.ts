import { example } from "../../../support/clusters";
import { expectHostsFileIsTrue, nodesOf } from "../../azure/sets";
import { applyEdit, describeOn, destroyedBy, expectCleanDestroy, hostsIn, summary, useRig } from "../../support/rig";

describeOn("azure", "a set of 120 members", () => {
  const rig = useRig("lake", example("azure-muchos", { pools: { worker: { count: 120 } } }));

  it("becomes ready, and every member is listed with its own address", async () => {
    const { output } = await rig().apply();
    expect(new Set(output.match(/lake-worker-\d+: ready/g)).size).toBe(120);
    expect(Object.values(nodesOf(rig())).filter((roles) => roles === "worker")).toHaveLength(120);
    await expectHostsFileIsTrue(rig());
    expect(summary(await rig().plan())).toEqual([]);
  });

  it("shrinks below 100 in place, and leaves the remaining members alone", async () => {
    const retired = Array.from({ length: 30 }, (_, index) => 91 + index);
    const plan = await applyEdit(rig(), ({ pools }) => Object.assign(pools.worker, { count: 90, retired }));
    expect(destroyedBy(plan)).toEqual([]);
    expect(hostsIn(plan)).toEqual(retired.map((number) => `worker_${number}`).sort());
    await expectHostsFileIsTrue(rig());
  });

  it("leaves nothing in the stand-in after a destroy", () => expectCleanDestroy(rig()));
});
