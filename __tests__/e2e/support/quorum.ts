import { diffClusters } from "../../../model/diff";
import { mergeLayers } from "../../../model/layers";
import type { FileSettings } from "../../../rig/environment-file";
import type { Rig } from "../../../rig/rig";
import { applyEdit, describeOn, expectCleanDestroy, hostsIn, machineIds, summary, useRig, withEdit } from "./rig";

export interface QuorumTest {
  /** A file without `profile` and `pools`, whose hosts are single machines. */
  base: FileSettings;
  /** Settings that restart a host. */
  resized: FileSettings;
}

export const quorumRefusal = /more than one member of the etcd quorum at once: .* Change one host in each deploy/;

/** An edit that merges these settings over the file. */
export const merging = (patch: FileSettings) => (file: FileSettings) => Object.assign(file, mergeLayers([file, patch]));
export const onMasters = (patch: FileSettings) => merging({ pools: { master: patch } });

/** Both Terraform and `muster diff` refuse the edit. Returns what Terraform says. */
export async function expectQuorumRefusal(rig: Rig, edit: (file: FileSettings) => void, subcommand = "plan") {
  const before = rig.file.cluster();
  return withEdit(rig, edit, async () => {
    const { exitCode, output } = await rig.terraform.attempt(subcommand);
    const said = output.replace(/\s+/g, " ");
    expect(said).toMatch(quorumRefusal);
    expect(exitCode).toBe(1);
    expect(diffClusters(before, rig.file.cluster()).refusals.join(" ")).toMatch(quorumRefusal);
    return said;
  });
}

/** Three etcd members, with nothing guarded, so that only the quorum stands in an edit's way. */
export function quorumTest({ base, resized }: QuorumTest) {
  describeOn(base.platform, `a live quorum on ${base.platform}`, () => {
    const rig = useRig("lab", { ...base, profile: "kubernetes", protect: false, pools: { master: { count: 3 } } });

    it("is first deployed with no machine waiting for another", async () => {
      await rig().apply();
      const { resources } = JSON.parse((await rig().terraform.run("state", "pull")).stdout);
      const machines = resources.filter(({ name }: any) => /^master_\d$/.test(name));
      const waitedFor = machines.flatMap(({ instances }: any) => instances[0].dependencies);
      expect(machines).toHaveLength(3);
      expect(waitedFor.filter((address: string) => /\.master_\d(_ready)?$/.test(address))).toEqual([]);
    });

    it("refuses to restart every member, names them, and leaves nothing behind", async () => {
      expect(await expectQuorumRefusal(rig(), merging(resized), "apply")).toContain("master01, master02, master03.");
      expect(summary(await rig().plan())).toEqual([]);
    });

    it.each<[string, (file: FileSettings) => void]>([
      ["two rebuilds", onMasters({ hosts: { 1: { generation: 1 }, 2: { generation: 1 } } })],
      ["a restart and a retirement", onMasters({ retired: [1], hosts: { 2: resized } })],
      ["a count lowered by two", onMasters({ count: 1 })],
      ["two retirements with new hosts in their place", onMasters({ count: 5, retired: [1, 2] })],
      ["a renamed pool", (file) => (file.pools = { core: { count: 3, roles: ["control-plane", "etcd"] } })],
    ])("refuses %s", async (_, edit) => {
      await expectQuorumRefusal(rig(), edit);
    });

    it("takes the restart host by host, after which the setting moves up with no change", async () => {
      for (const number of [1, 2, 3]) {
        expect(hostsIn(await applyEdit(rig(), onMasters({ hosts: { [number]: resized } })))).toEqual([
          `master_${number}`,
        ]);
      }
      rig().edit((file) => merging(resized)(Object.assign(file, { pools: { master: { count: 3 } } })));
      expect(summary(await rig().plan())).toEqual([]);
    });

    it("grows by two at once, and shrinks one by one", async () => {
      await applyEdit(rig(), onMasters({ count: 5 }));
      await expectQuorumRefusal(rig(), onMasters({ count: 3 }));
      await applyEdit(rig(), onMasters({ count: 4, retired: [1] }));
      await applyEdit(rig(), onMasters({ count: 3 }));
      expect(await machineIds(rig())).toHaveLength(3);
      expect(summary(await rig().plan())).toEqual([]);
    });

    it("may be deleted whole", async () => {
      const edit = (file: FileSettings) => {
        Object.assign(file, { profile: "ansible", pools: { master: { count: 0, retired: [1, 2, 3, 4] }, web: {} } });
      };
      const plan = await withEdit(rig(), edit, () => rig().plan());
      expect(plan.filter(({ name, action }) => /^master_\d$/.test(name) && action === "delete")).toHaveLength(3);
    });

    it("may be destroyed", () => expectCleanDestroy(rig()));
  });
}
