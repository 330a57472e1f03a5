import { applyEdit, describeOn, expectAnsibleReachesAll, expectCleanDestroy, hostsIn } from "../support/rig";
import { machineIds, summary, useRig, withEdit } from "../support/rig";
import { base, staticAddresses } from "./base";

const templateUuid = "4210aaaa-bbbb-4ccc-8ddd-eeeeeeeeeeee";

describeOn("vsphere", "images and addresses on vSphere", () => {
  const rig = useRig("lab", {
    ...base,
    image: undefined,
    profile: "ansible",
    // The stand-in serves an OVA of its own in place of this one.
    vsphere: { ...base.vsphere, ova: { url: "https://images.example.net/rocky.ova", sha256: "0".repeat(64) } },
    pools: {
      imported: { count: 2, vsphere: { ...staticAddresses, firstAddress: "192.0.2.21", antiAffinity: true } },
      item: { image: "rocky-9", vsphere: { library: "golden" }, hosts: { 1: { vsphere: { address: "10.9.0.5" } } } },
      pinned: { image: templateUuid, vsphere: { guestId: "rhel8_64Guest" } },
    },
  });

  it("imports no OVA whose checksum is wrong", async () => {
    const failed = await withEdit(
      rig(),
      ({ vsphere }) => (vsphere.ova.sha256 = "1".repeat(64)),
      () => rig().terraform.attempt("apply", "-target=vsphere_content_library_item.ova"),
    );
    expect(failed.output).toMatch(/The OVA has the SHA-256 \w{64}, not 1{64}/);
    expect(rig().requests.filter(({ url }) => url.includes("/library/item"))).toEqual([]);
  });

  it("clones an OVA, a library's item and a pinned template, with static, reserved and leased addresses", async () => {
    await rig().apply();
    const addresses = rig()
      .emitted.hosts()
      .map(({ address }) => address);
    expect(addresses).toEqual(["192.0.2.21", "192.0.2.22", "10.9.0.5", "10.77.0.11"]);
    await expectAnsibleReachesAll(rig());
    expect(await rig().standIn.leftovers()).toEqual(expect.arrayContaining(["library lab", "rule lab-imported"]));
    expect(summary(await rig().plan())).toEqual([]);
  });

  it("touches no host for another OVA, and never asks for a pinned template again", async () => {
    const plan = await withEdit(
      rig(),
      ({ vsphere }) => (vsphere.ova.sha256 = "2".repeat(64)),
      () => rig().plan(),
    );
    expect(summary(plan)).toContain("replace vsphere_content_library_item.ova");
    expect(hostsIn(plan)).toEqual([]);

    const before = rig().requests.length;
    await rig().plan();
    expect(JSON.stringify(rig().requests.slice(before))).not.toContain(templateUuid);
  });

  it("rebuilds a host at its static address, and keeps it apart from its pool", async () => {
    await rig().emitted.ssh("imported_2", "touch old");
    const plan = await applyEdit(rig(), ({ pools }) => (pools.imported.hosts = { 2: { generation: 1 } }));

    expect(hostsIn(plan)).toEqual(["imported_2"]);
    expect(await machineIds(rig())).toHaveLength(4);
    expect(await rig().hosts.exec("192.0.2.22", "find /home -name old")).toBe("");
    expect(summary(await rig().plan())).toEqual([]);
  });

  it("leaves no library, rule or folder behind", () => expectCleanDestroy(rig()));
});
