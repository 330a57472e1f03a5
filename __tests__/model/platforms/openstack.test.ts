import { openstack } from "../../../model/platforms/openstack";
import { clusterOf, example, faultsOf } from "../../support/clusters";

const file = (...edits: object[]) => example("openstack-kubernetes", ...edits);
const id = "0f8fad5b-d9cb-469f-a165-70867728950e";
const onNode = (settings: object) => ({ pools: { node: { hosts: { 1: settings } } } });
const manyOf = (count: number, value: unknown) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`k${index}`, value]));

it.each([
  ["a tag that Nova refuses", { tags: { "a/b": "x" } }, /tags\.a\/b: is not valid as server metadata/],
  ["too many tags", { tags: manyOf(128, "x") }, /tags: a server takes 127 tags/],
  ["a tag of Muster's own", { tags: { "muster:login": "x" } }, /Muster keeps for itself/],
  ["too many disks", { disks: manyOf(26, { sizeGiB: 1 }) }, /disks: a server takes 25 data disks/],
  ["a key pair name that Nova refuses", { openstack: { keyPairName: "a.b" } }, /keyPairName: "a.b" is not valid/],
  ["a floating IP pool given by id", { openstack: { floatingIpPool: id } }, /floatingIpPool: .* Write its name/],
  [
    "adoption without the boot volume",
    onNode({ adopt: { id } }),
    /bootVolume: is missing.*openstack server volume list/,
  ],
  [
    "adoption by name",
    onNode({ adopt: { id: "node01" }, openstack: { adopt: { bootVolume: "none" } } }),
    /adopt\.id: is not an id/,
  ],
  ["a boot volume without its server", onNode({ openstack: { adopt: { bootVolume: id } } }), /needs adopt\.id/],
  [
    "a floating IP without its pool",
    onNode({ openstack: { adopt: { floatingIp: id } } }),
    /needs openstack\.floatingIpPool/,
  ],
  [
    "a boot volume that is also a data disk",
    onNode({
      disks: { data: { sizeGiB: 1 } },
      adopt: { id, disks: { data: id } },
      openstack: { adopt: { bootVolume: id } },
    }),
    /is also listed under adopt\.disks/,
  ],
])("refuses %s", (_, edit, fault) => {
  expect(faultsOf(file(edit))).toEqual([expect.stringMatching(fault)]);
});

it.each(["image", "size"])("asks for a missing %s", (key) => {
  expect(faultsOf({ ...file(), [key]: undefined }).join()).toContain(`${key}: is missing`);
});

it("refuses a file name that makes a volume's name too long", () => {
  expect(faultsOf(file(), { name: "x".repeat(250) }).join()).toContain("limit of 255 characters");
});

it("knows that an adopted server keeps a group that the file drops", () => {
  const effect = (edit: object) => {
    const [before, after] = [["a", "b"], ["a"]].map(
      (securityGroups) => clusterOf(file(edit, { openstack: { securityGroups } })).hosts[1],
    );
    return openstack.effectOf!({ setting: "openstack.securityGroups", before, after });
  };
  expect(effect({})).toBe("in-place");
  expect(effect(onNode({ adopt: { id }, openstack: { adopt: { bootVolume: "none" } } }))).toBe("nothing");
});
