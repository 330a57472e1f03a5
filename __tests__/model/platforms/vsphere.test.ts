import fc from "fast-check";
import { diffClusters } from "../../../model/diff";
import { mergeLayers } from "../../../model/layers";
import { listedAddress, staticNetwork } from "../../../model/platforms/vsphere";
import { diskUnits } from "../../../model/platforms/vsphere/disks";
import { base, staticAddresses } from "../../e2e/vsphere/base";
import { clusterOf, faultsOf } from "../../support/clusters";

const file = (...edits: any[]) => mergeLayers([{ ...base, profile: "ansible", pools: { db: { count: 2 } } }, ...edits]);
const onPool = (patch: object) => ({ pools: { db: patch } });
const onHost = (patch: object) => onPool({ hosts: { 1: patch } });
const addressed = (patch: object = {}) =>
  onPool({ vsphere: { ...staticAddresses, firstAddress: "192.0.2.21", ...patch } });
const disksNamed = (names: string[]) => ({ disks: Object.fromEntries(names.map((name) => [name, { sizeGiB: 1 }])) });
const adopted = onHost({ adopt: { id: "/dc1/vm/old" } });

describe("addresses", () => {
  it("follow the host's number, so that retiring a host moves no other", () => {
    const { hosts } = clusterOf(
      file(addressed({ subnet: "192.0.2.0/23", firstAddress: "192.0.2.254" }), onPool({ retired: [2] })),
    );
    expect(hosts.map(listedAddress)).toEqual(["192.0.2.254", "192.0.3.0"]);
    expect(staticNetwork(hosts[0]!)).toMatchObject({ prefixLength: 23, netmask: "255.255.254.0" });
  });

  it("are a DHCP reservation when there is no subnet", () => {
    const [host] = clusterOf(file(onHost({ vsphere: { address: "10.0.0.9" } }))).hosts;
    expect([listedAddress(host!), staticNetwork(host!)]).toEqual(["10.0.0.9", undefined]);
  });
});

describe("disk units", () => {
  const unitsOf = (...edits: object[]) =>
    [...diskUnits(clusterOf(file(...edits)).hosts[0]!)].map(([{ name }, unit]) => [name, unit]);

  it("are distinct places on one controller, whatever the names", () => {
    const names = fc.uniqueArray(fc.stringMatching(/^[a-z][a-z0-9]{0,8}$/), { maxLength: 14 });
    const holds = (disks: string[]) => {
      const units = unitsOf(disksNamed(disks)).map(([, unit]) => unit as number);
      expect(new Set(units.filter((unit) => unit >= 1 && unit <= 14)).size).toBe(disks.length);
    };
    fc.assert(fc.property(names, holds), { seed: 5, numRuns: 40 });
  });

  it("do not depend on a disk's place in the list", () => {
    expect(unitsOf(disksNamed(["logs", "data"]))).toEqual(expect.arrayContaining(unitsOf(disksNamed(["data"]))));
  });

  it("start with the adopted disks, as the machine has them", () => {
    const host = onHost({ adopt: { id: "/dc1/vm/old", disks: { data: "[ssd] old/old_1.vmdk" } } });
    expect(unitsOf(disksNamed(["logs", "data"]), host)[0]).toEqual(["data", 1]);
  });
});

describe("check", () => {
  const twoOnUnit3 = { a: { sizeGiB: 1, vsphere: { unit: 3 } }, b: { sizeGiB: 1, vsphere: { unit: 3 } } };
  const adoptedDisk = (id: string) => onHost({ adopt: { id: "/dc1/vm/old", disks: { data: id } } });

  it.each<[string, object[], RegExp]>([
    ["a named size", [{ size: "large" }], / size: .*vsphere.cores/],
    ["a guest id beside a template's name", [{ vsphere: { guestId: "rhel9_64Guest" } }], /guestId: .*UUID/],
    ["an OVA with no checksum", [{ vsphere: { ova: { url: "https://example.net/a.ova" } } }], /ova.sha256: is missing/],
    ["odd memory", [{ vsphere: { memoryMiB: 4097 } }], /memoryMiB: .*Write 4100/],
    ["more reserved than there is", [{ vsphere: { memoryReservationMiB: 8192 } }], /at most 4096/],
    [
      "high latency sensitivity with no reservation",
      [{ vsphere: { latencySensitivity: "high" } }],
      /ReservationMiB to 4096/,
    ],
    ["an unknown disk type", [{ rootDisk: { type: "thinn" } }], /rootDisk.type: .*Did you mean "thin"/],
    ["too many disks", [disksNamed([..."abcdefghijklmno"])], /at most 14/],
    ["two disks on one unit", [{ disks: twoOnUnit3 }], /disks.b.vsphere.unit: another disk/],
    ["a subnet with no addresses", [{ vsphere: staticAddresses }], /firstAddress: is missing/],
    ["a gateway with no subnet", [{ vsphere: { gateway: "192.0.2.1" } }], /gateway: is for static addresses/],
    ["a gateway in another subnet", [addressed({ gateway: "10.0.0.1" })], /gateway: 10.0.0.1 is not a usable/],
    [
      "a pool that runs off its subnet",
      [addressed({ firstAddress: "192.0.2.254" })],
      /lab-db-2 192.0.2.255, which is not/,
    ],
    ["the gateway's address", [addressed({ firstAddress: "192.0.2.1" })], /the gateway's address/],
    ["one address twice", [addressed(), onHost({ vsphere: { address: "192.0.2.22" } })], /which lab-db-1 has/],
    ["a name too long", [{ domain: `${"a".repeat(60)}.${"b".repeat(20)}` }], /limit of 80/],
    ["a UUID to adopt", [onHost({ adopt: { id: "4210aaaa" } })], /adopt.id: .*\/dc1\/vm\/folder\/name/],
    ["a disk to adopt with no datastore", [disksNamed(["data"]), adoptedDisk("old.vmdk")], /adopt.disks.data: is not/],
    [
      "an adoption that could not keep its disks",
      [disksNamed(["data"]), adoptedDisk("[ssd] old/old_1.vmdk"), { vsphere: { keepForeignDisks: true } }],
      /keepForeignDisks: .*until its first rebuild/,
    ],
  ])("refuses %s", (_, edits, message) => {
    expect(faultsOf(file(...edits))).toEqual([expect.stringMatching(message)]);
  });

  it("asks for an image unless there is an OVA", () => {
    expect(faultsOf({ ...file(), image: undefined })).toEqual([expect.stringMatching(/image: is missing/)]);
    const ova = { url: "https://example.net/a.ova", sha256: "0".repeat(64) };
    expect(faultsOf({ ...file({ vsphere: { ova } }), image: undefined })).toEqual([]);
  });

  it("warns that nothing enforces a firewall rule", () => {
    expect(faultsOf(file({ ssh: { allowFrom: ["10.0.0.0/8"] } }))).toEqual([
      expect.stringMatching(/warning: ssh.allowFrom: vSphere has no firewall/),
    ]);
  });
});

describe("what replaces a machine and its disks", () => {
  const actions = (before: object[], edit: object) => {
    const shared = [disksNamed(["data"]), ...before];
    const { hosts, disks } = diffClusters(clusterOf(file(...shared)), clusterOf(file(...shared, edit)));
    return [...hosts, ...disks].map(({ id, action }) => `${action} ${id}`);
  };

  it("another datacenter replaces both", () => {
    expect(actions([], { vsphere: { datacenter: "dc2" } })).toEqual(
      ["db_1", "db_2", "db_1_data", "db_2_data"].map((id) => `replaced ${id}`),
    );
  });

  it("another static address replaces that machine alone", () => {
    expect(actions([addressed()], onHost({ vsphere: { address: "192.0.2.99" } }))).toEqual(["replaced db_1"]);
  });

  it("more cores leave an adopted machine alone until it is rebuilt", () => {
    const more = { vsphere: { cores: 8 } };
    expect(actions([adopted], more)).toEqual(["restarted db_2"]);
    expect(actions([adopted, onHost({ generation: 1 })], more)).toEqual(["restarted db_1", "restarted db_2"]);
  });
});
