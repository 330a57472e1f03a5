import type { Rig } from "../../../rig/rig";
import { base as aws } from "../aws/base";
import { base as azure, setBase } from "../azure/base";
import { base as linode } from "../linode/base";
import { base as openstack } from "../openstack/base";
import { deployFormat1, format1File } from "../support/format-1";
import { applyEdit, describeOn, destroyedBy, summary, useRig } from "../support/rig";
import { adoptMachine } from "../support/upgrade";
import { base as vsphere } from "../vsphere/base";

const refusal = "has no file system but may hold data";

/** Deploys, with every disk that has no file system full of noise: it is new and encrypted, or it holds data. */
async function deployOverNoise(rig: Rig, before = "true") {
  const machinery = (await rig.plan()).filter(({ type }) => !["null_resource", "local_file"].includes(type));
  if (machinery.length > 0) await rig.terraform.run("apply", ...machinery.map(({ address }) => `-target=${address}`));
  const fill = `for disk in /dev/rig*; do [ ! -e $disk ] || blkid -p $disk || head -c 1M /dev/urandom >$disk; done`;
  for (const { addresses } of await rig.standIn.machines()) await rig.hosts.exec(addresses[0]!, `${before}; ${fill}`);
  return rig.terraform.attempt("apply");
}

for (const [name, base] of Object.entries({ openstack, aws, azure, "an Azure scale set": setBase, linode, vsphere })) {
  describeOn(base.platform, `a disk that reads as noise, on ${name}`, () => {
    const db = { count: 1, protect: false, disks: { data: { sizeGiB: 10, mount: "/srv/data" } } };
    const rig = useRig("lab", { ...base, profile: "ansible", pools: { db } });

    it("is formatted when Muster has just made it", async () => {
      expect(await deployOverNoise(rig())).toMatchObject({ exitCode: 0 });
      expect(await rig().emitted.ssh("db_1", "findmnt -no FSTYPE /srv/data")).toBe("ext4");
      expect(summary(await rig().plan())).toEqual([]);
    });

    it("is never formatted once it has been raw, even if the host has forgotten that", async () => {
      expect(destroyedBy(await applyEdit(rig(), ({ pools }) => delete pools.db.disks.data.mount))).toEqual([]);
      expect(summary(await rig().plan())).toEqual([]);
      rig().edit(({ pools }) => Object.assign(pools.db, db));
      const { output } = await deployOverNoise(rig(), "rm /.disks/*/TYPE /var/lib/muster/disks/data");
      expect(output).toContain(refusal);
    });
  });
}

describe("a raw disk that format 1 made", () => {
  const rig = useRig("openstack", format1File("openstack"));

  it("must prove to be empty, even when one edit upgrades it, gives it a mount and rebuilds its host", async () => {
    await adoptMachine(rig(), "veteran");
    await deployFormat1(rig());
    rig().edit(({ pools }) => {
      pools.node.disks.raw.mount = "/srv/raw";
      Object.assign(pools.node, { steps: [], hosts: { 2: { generation: 1 } } });
    });
    expect((await rig().apply()).output).toMatch(/reading disk raw, to see whether it is empty[^]*formatting disk raw/);
  });
});
