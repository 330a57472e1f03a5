import { stringify } from "yaml";
import { mergeLayers } from "../../model/layers";
import { formatFault } from "../../model/report";
import { loadTogether } from "../../profiles/environments";
import { setBase as azure } from "../e2e/azure/base";
import { base as linode } from "../e2e/linode/base";
import { base as vsphere } from "../e2e/vsphere/base";
import { faultsOf, lab } from "../support/clusters";

const uuid = (digit: number) => `${digit}f8fad5b-d9cb-469f-a165-70867728950e`;
const set = `/subscriptions/${uuid(0)}/resourceGroups/lake/providers/Microsoft.Compute/virtualMachineScaleSets/db`;
const withPool = (base: any, db: object) => mergeLayers([base, { profile: "ansible", pools: { db } }]);
const withHost = (base: any, host: object) => withPool(base, { disks: { data: { sizeGiB: 10 } }, hosts: { 1: host } });
const server = (id: string, bootVolume: string, disks = {}) =>
  withHost(lab(), { adopt: { id, disks }, openstack: { adopt: { bootVolume } } });

function clashes(...files: object[]) {
  const sources = files.map((file, index) => ({
    name: `e${index}`,
    file: `e${index}.yaml`,
    text: () => stringify(file),
  }));
  return loadTogether(sources).map(({ faults }) => faults.map(formatFault).some((text) => /also adopts/.test(text)));
}

it.each([
  ["a volume, as boot and as data", server(uuid(1), uuid(2)), server(uuid(3), "none", { data: uuid(2).toUpperCase() })],
  [
    "a scale set",
    withPool(azure, { count: 2, azure: { adoptScaleSet: set } }),
    withPool(azure, { azure: { adoptScaleSet: set.replace("lake", "LAKE") } }),
  ],
  [
    "a machine's path",
    withHost(vsphere, { adopt: { id: "/dc/vm/db" } }),
    withHost(vsphere, { adopt: { id: "/dc/vm//db" } }),
  ],
  [
    "a disk's file",
    withHost(vsphere, { adopt: { id: "/dc/vm/a", disks: { data: "[ssd] db/data.vmdk" } } }),
    withHost(vsphere, { adopt: { id: "/dc/vm/b", disks: { data: "[ssd]db/data.vmdk" } } }),
  ],
  ["a machine, while one file has another fault", server(uuid(1), "none"), { ...server(uuid(1), "none"), sise: "x" }],
])("refuses two files that adopt %s, however they spell it", (_, one, other) => {
  expect(clashes(one, other)).toEqual([true, true]);
});

it("tells a Linode from a volume of the same number", () => {
  const files = [{ id: "7" }, { id: "8", disks: { data: "7" } }].map((adopt) => withHost(linode, { adopt }));
  expect(clashes(...files)).toEqual([false, false]);
});

it("refuses two spellings of one id in one file", () => {
  const pools = { a: { azure: { adoptScaleSet: set } }, b: { azure: { adoptScaleSet: set.replace("db", "DB") } } };
  expect(faultsOf({ ...azure, profile: "ansible", pools })).toEqual([expect.stringContaining("is adopted twice")]);
});
