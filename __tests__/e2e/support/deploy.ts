import type { FileSettings } from "../../../rig/environment-file";
import { clusterOf, example } from "../../support/clusters";
import { applyEdit, describeOn, destroyedBy, expectAnsibleReachesAll, expectCleanDestroy } from "./rig";
import { hostsIn, machineIds, summary, useRig } from "./rig";

export interface DeployTest {
  /** A file in environments/, without its ending. */
  example: string;
  /** The pool to grow and to retire a host from. A set can only grow. */
  pool: string;
  /** Merged over the example. */
  edits?: FileSettings;
  /** A whole file, for a platform that has no example with this profile. `example` is then only its name. */
  file?: FileSettings;
}

/** An example's whole life, with the real cdktf, Terraform, provider and Ansible. */
export function deployTest({ example: name, pool, edits = {}, file }: DeployTest) {
  const settings = file ?? example(name, edits);

  describeOn(settings.platform, `the example ${name}`, () => {
    const rig = useRig(name, settings);
    const poolNow = () =>
      rig()
        .file.cluster()
        .pools.find((each) => each.name === pool)!;

    it("deploys a machine for each host, and Ansible reaches them through the emitted files", async () => {
      const { output } = await rig().deploy();
      expect(new Set(output.match(/(?<=Checking Host Key: )\w+/g))).toEqual(new Set(["true"]));
      expect(await machineIds(rig())).toHaveLength(rig().file.cluster().hosts.length);
      await expectAnsibleReachesAll(rig());
    });

    it("knows every host's key before anyone has logged in", async () => {
      const known = rig().emitted.read("known_hosts").trim().split("\n");
      expect(known).toHaveLength(rig().file.cluster().hosts.length);
      expect(
        rig()
          .emitted.read("ssh_config")
          .match(/^ +StrictHostKeyChecking yes$/gm),
      ).toHaveLength(known.length);
    });

    it("plans nothing the second time", async () => {
      expect(summary(await rig().plan())).toEqual([]);
    });

    it("grows a pool, with no other host in the plan", async () => {
      const before = await machineIds(rig());
      const count = poolNow().hosts.length;
      const grown = Math.max(count + 1, 3);
      const plan = await applyEdit(rig(), (file) => (file.pools[pool] = { ...file.pools[pool], count: grown }));

      const added = poolNow().hosts.slice(count);
      expect(hostsIn(plan)).toEqual(added.map(({ id }) => id).sort());
      expect(destroyedBy(plan)).toEqual([]);
      const after = await machineIds(rig());
      expect(after).toEqual(expect.arrayContaining(before));
      expect(after).toHaveLength(before.length + added.length);
      for (const { id } of added) expect(await rig().emitted.ssh(id, "echo reached")).toBe("reached");
    });

    const cluster = clusterOf(settings, { name });
    if (!cluster.platform.isSet?.(cluster.pools.find((each) => each.name === pool)!)) {
      it("retires a middle host, with no other host in the plan", async () => {
        const before = await machineIds(rig());
        const { hosts } = poolNow();
        const middle = hosts.at(-2)!;
        const { id: machineId } = await rig().machine(middle.id);
        const plan = await applyEdit(rig(), ({ pools }) => {
          pools[pool].count = hosts.length - 1;
          pools[pool].retired = [...(pools[pool].retired ?? []), middle.number];
        });

        expect(hostsIn(plan)).toEqual([middle.id]);
        expect(await machineIds(rig())).toEqual(before.filter((id) => id !== machineId));
        expect(rig().emitted.read("ssh_config")).not.toContain(`Host ${middle.name} `);
      });
    }

    it("plans nothing when a newer image is published", async () => {
      await rig().standIn.publishNewerImage();
      expect(summary(await rig().plan())).toEqual([]);
    });

    it("leaves nothing in the stand-in after a destroy", () => expectCleanDestroy(rig()));
  });
}
