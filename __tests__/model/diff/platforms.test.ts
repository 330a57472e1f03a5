import { diffClusters } from "../../../model/diff";
import { mergeLayers } from "../../../model/layers";
import { base as aws } from "../../e2e/aws/base";
import { base as azure, setBase as azureSets } from "../../e2e/azure/base";
import { base as linode } from "../../e2e/linode/base";
import { base as openstack } from "../../e2e/openstack/base";
import { base as vsphere } from "../../e2e/vsphere/base";
import { clusterOf } from "../../support/clusters";

const data = { sizeGiB: 10, mount: "/srv/data" };
const bases = { aws, azure, azureSets, linode, openstack, vsphere };
const db = (patch: object) => ({ pools: { db: patch } });
const disk = (patch: object) => db({ disks: { data: patch } });

function diff(platform: keyof typeof bases, edit: object, from: object = db({ roles: ["main"], disks: { data } })) {
  const before = mergeLayers([bases[platform], { profile: "ansible" }, from as never]);
  return diffClusters(clusterOf(before), clusterOf(mergeLayers([before, edit as never])));
}

it.each<[keyof typeof bases, object]>([
  ["openstack", db({ hosts: { 1: { name: "lab-db-1" } } })],
  ["openstack", db({ roles: { main: "all" } })],
  ["aws", { aws: { cidr: "10.0.0.0/16", publicIp: true }, rootDisk: { type: "gp3" } }],
  ["aws", disk({ type: "gp3", aws: { iops: 3000, throughputMiBps: 125 } })],
  ["azure", { azure: { resourceGroup: { name: "lab-westus2" }, network: { name: "lab-vnet" } } }],
  ["azure", { azure: { subnet: { name: "lab-subnet" }, acceleratedNetworking: true, publicAddress: false } }],
  ["azureSets", disk({ type: "Standard_LRS", azure: { lun: 0 } })],
  ["linode", { linode: { labelPrefix: "" } }],
  ["vsphere", { vsphere: { folder: "lab" }, ...disk({ type: "thin", vsphere: { datastore: "ssd" } }) }],
])("sees no change on %s where a default is merely spelled out: %j", (platform, edit) => {
  expect(diff(platform, edit)).toMatchObject({ hosts: [], disks: [], newHostsOnly: [], refused: false });
});

it.each(["azure", "azureSets"] as const)("foresees on %s that a disk cannot move to another LUN", (platform) => {
  expect(diff(platform, disk({ azure: { lun: 3 } })).refusals).toEqual([
    expect.stringContaining("Set disks.data.azure.lun to 0"),
  ]);
  const inFront = { disks: { logs: { sizeGiB: 10 } } };
  expect(diff(platform, inFront).refused).toBe(true);
  expect(diff(platform, db(inFront)).refused).toBe(false);
});

it("knows that EC2 stops a host to take a disk off it, which a quorum must not do at once", () => {
  const from = { profile: "kubernetes", pools: { master: { count: 3, disks: { data } } } };
  const removed = { disks: { data: "removed" } };
  expect(diff("aws", { pools: { master: { hosts: { 1: removed } } } }, from)).toMatchObject({
    hosts: [{ id: "master_1", action: "restarted" }],
    refused: false,
  });
  expect(diff("aws", { pools: { master: removed } }, from).refused).toBe(true);
  expect(diff("openstack", { pools: { master: removed } }, from).refused).toBe(false);
});

it("says that Muster lets go of its VPC once the file names one", () => {
  expect(diff("aws", { aws: { vpc: "vpc-0a1b2c3d" } }).warnings).toEqual([expect.stringContaining("lets go")]);
});
