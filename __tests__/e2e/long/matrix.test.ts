import { bases, cell, profiles } from "../support/matrix";
import { describeOn, expectAnsibleReachesAll, expectCleanDestroy, summary, useRig } from "../support/rig";

for (const base of bases) {
  for (const profile of profiles) {
    describeOn(base.platform, `${profile} on ${base.platform}`, () => {
      const rig = useRig("lab", cell(base, profile));

      it("deploys, answers Ansible, plans nothing more, and is destroyed", async () => {
        await rig().apply();
        await expectAnsibleReachesAll(rig());
        expect(summary(await rig().plan())).toEqual([]);
        await expectCleanDestroy(rig());
      });
    });
  }
}
