import { mergeLayers } from "../../../model/layers";
import type { FileSettings } from "../../../rig/environment-file";
import { applyEdit, describeOn, destroyedBy, diskIds, machineIds, summary, useRig } from "./rig";

export interface AdoptionTest {
  /** A file without `profile` and `pools`, whose hosts are single machines and not a set's members. */
  base: FileSettings;
}

/** Takes over a machine that another tool made. */
export function adoptionTest({ base }: AdoptionTest) {
  describeOn(base.platform, `adoption on ${base.platform}`, () => {
    const db = { count: 1, disks: { data: { sizeGiB: 10, mount: "/srv/data" } }, steps: ["touch /var/lib/step-ran"] };
    const rig = useRig("lab", { ...base, profile: "ansible", pools: { db } });
    const ssh = (script: string) => rig().emitted.ssh("db_1", script);

    it("imports a machine with its disk and name, and replaces, formats and runs nothing", async () => {
      const made = await rig().standIn.createMachine({ name: "veteran", diskSizeGiB: 10 });
      const fill = "mkfs.xfs /dev/rig* && mkdir /srv/data && mount /dev/rig* /srv/data && echo old >/srv/data/kept";
      await rig().hosts.exec(made.machine.addresses[0]!, fill);
      const adopt = { id: made.machine.id, disks: { data: made.disk.id } };
      const host = mergeLayers([{ adopt }, made.hostSettings as FileSettings]);
      const plan = await applyEdit(rig(), ({ pools }) => (pools.db.hosts = { 1: host }));

      expect(destroyedBy(plan)).toEqual([]);
      expect(await rig().standIn.machines()).toMatchObject([{ id: made.machine.id, name: "veteran" }]);
      expect(await rig().standIn.disks()).toEqual([made.disk]);
      expect(await rig().emitted.ping()).toEqual(["veteran"]);
      expect(await ssh("cat /srv/data/kept; test ! -e /var/lib/step-ran")).toBe("old");
    });

    it("plans nothing afterwards", async () => {
      expect(summary(await rig().plan())).toEqual([]);
    });

    it("guards the adopted disk, and keeps it through a rebuild", async () => {
      const disks = await diskIds(rig());
      expect((await rig().terraform.attempt("plan", "-destroy")).output).toContain("Instance cannot be destroyed");
      await applyEdit(rig(), ({ pools }) => (pools.db.hosts[1].generation = 1));

      expect(await machineIds(rig())).toHaveLength(1);
      expect(await diskIds(rig())).toEqual(disks);
      expect(await ssh("cat /srv/data/kept; ls /var/lib/step-ran")).toBe("old\n/var/lib/step-ran");
    });
  });
}
