import type { FileSettings } from "../../../rig/environment-file";
import { deployFormat1, format1File } from "../support/format-1";
import { expectQuorumRefusal, merging, onMasters, quorumTest } from "../support/quorum";
import { applyEdit, machineIds, summary, useRig, withEdit } from "../support/rig";
import { base } from "./base";

const resized = { size: "m1.xlarge" };

quorumTest({ base, resized });

describe("members of a quorum that are not ready", () => {
  const rig = useRig("lab", { ...base, profile: "kubernetes", stateful: false, pools: { master: { count: 3 } } });
  const rebuilt = (generation: number) => onMasters({ hosts: { 2: { generation }, 3: { generation } } });

  async function deployWithoutBoot(names: RegExp) {
    rig().faults.neverBoots = names;
    const impatient = (file: FileSettings) => (file.ssh.timeoutSeconds = 5);
    expect((await withEdit(rig(), impatient, () => rig().terraform.attempt("apply"))).exitCode).toBe(1);
    rig().faults.neverBoots = undefined;
  }

  it("may be rebuilt together after a first deploy in which they never booted", async () => {
    await deployWithoutBoot(/master0[23]/);
    await applyEdit(rig(), rebuilt(1));
    await expectQuorumRefusal(rig(), rebuilt(2));
  });

  it("are made again after they were deleted from outside, even if that fails at first", async () => {
    for (const host of ["master_2", "master_3"]) await rig().standIn.deleteMachine((await rig().machine(host)).id);
    await deployWithoutBoot(/master0[23]/);
    await applyEdit(rig(), rebuilt(2));
    expect(await machineIds(rig())).toHaveLength(3);
    expect(summary(await rig().plan())).toEqual([]);
  });

  it("hold back the next member's restart while one has not come back from its rebuild", async () => {
    rig().edit(onMasters({ hosts: { 3: { generation: 3 } } }));
    await deployWithoutBoot(/master03/);
    const next = onMasters({ hosts: { 1: resized } });
    expect((await withEdit(rig(), next, () => rig().terraform.attempt("plan"))).output).toMatch(/master01,\s+master03/);
    await rig().apply();
    await applyEdit(rig(), next);
  });
});

describe("a quorum that format 1 deployed", () => {
  const { pools, ...top } = format1File("openstack");
  const rig = useRig("openstack", { ...top, pools });

  it("is not restarted at once by the very deploy that upgrades it", async () => {
    const made = await rig().standIn.createMachine({ name: "veteran", diskSizeGiB: 10 });
    await rig().hosts.exec(made.machine.addresses[0]!, "mkfs.xfs /dev/rig*");
    const adopt = { id: made.machine.id, disks: { data: made.disk.id } };
    rig().edit(merging({ pools: { veteran: { hosts: { 1: { adopt, ...made.hostSettings } } } } }));
    await deployFormat1(rig());
    await expectQuorumRefusal(rig(), onMasters(resized));
    await expectQuorumRefusal(rig(), merging({ protect: false, pools: { master: resized } }));
    const one = await withEdit(rig(), onMasters({ hosts: { 1: resized } }), () => rig().plan());
    expect(summary(one)).toContain("update openstack_compute_instance_v2.master_1");
  });
});
