import { mergeLayers } from "../../../model/layers";
import { deviceName } from "../../../model/platforms/aws/volumes";
import { base } from "../../e2e/aws/base";
import { clusterOf, faultsOf } from "../../support/clusters";

const file = (edit: object) => mergeLayers([base, { profile: "ansible", pools: { node: {} } }, edit as any]);
const disk = (settings: object) => ({ disks: { data: { sizeGiB: 10, ...settings } } });
const host = (settings: object) => ({ pools: { node: { hosts: { 1: settings } } } });
const devicesOf = (names: string[]) =>
  clusterOf(file({ disks: Object.fromEntries(names.map((name) => [name, { sizeGiB: 1 }])) })).hosts[0]!.disks.map(
    deviceName,
  );

it.each<[object, string]>([
  [{ size: "large" }, 'size: "large" is not an instance type'],
  [{ zones: ["eu-west-1a"] }, 'zones: "eu-west-1a" is not a zone of us-east-1'],
  [{ zones: ["us-east-1a"], aws: { subnets: ["subnet-0a"] } }, "zones: cannot apply"],
  [{ tags: { Name: "x" } }, "tags.Name: is a key that AWS or Muster keeps"],
  [{ tags: { "AWS:x": "x" } }, "tags.AWS:x: is a key that AWS or Muster keeps"],
  [{ tags: { long: "x".repeat(257) } }, "tags.long: is too long"],
  [{ aws: { cidr: "10.0.0.0/25" } }, "aws.cidr: must hold 16 subnets"],
  [{ aws: { vpc: "default", natGateway: true } }, "aws.natGateway: is only for a VPC that Muster makes"],
  [{ aws: { securityGroups: ["public"] } }, "aws.securityGroups: existing groups belong to an existing VPC"],
  [{ aws: { publicIp: false } }, "warning: aws.natGateway: hosts with no public address cannot reach the internet"],
  [{ aws: { publicIp: false, elasticIp: true, natGateway: true } }, "aws.elasticIp: contradicts"],
  [{ aws: { spotMaxPrice: 0.1 } }, "aws.spotMaxPrice: is for Spot hosts"],
  [{ pools: { other: { aws: { subnets: ["subnet-0a"] } } } }, "pools.node.aws.subnets: is missing, and other hosts"],
  [host({ adopt: { id: "i-0a" } }), "adopt.id: an instance cannot move to a new VPC"],
  [{ aws: { vpc: "default" }, ...host({ adopt: { id: "web1" } }) }, "adopt.id: is not an instance's id"],
  [{ rootDisk: { type: "st1" } }, "rootDisk.type: a host cannot boot from st1"],
  [disk({ type: "gp4" }), 'disks.data.type: EBS has no volume type "gp4". Did you mean'],
  [disk({ type: "st1" }), "disks.data.sizeGiB: 10 is out of range for st1"],
  [disk({ type: "io2" }), "disks.data.aws.iops: is missing for io2"],
  [disk({ type: "io1", aws: { iops: 501 } }), "write from 100 to 500"],
  [disk({ aws: { iops: 500 } }), "500 is out of range for gp3"],
  [disk({ type: "gp2", aws: { iops: 500 } }), "gp2 takes no IOPS"],
  [disk({ aws: { throughputMiBps: 751 } }), "4 IOPS for each MiB/s"],
  [disk({ aws: { ephemeral: true } }), "Agree with scratch: true"],
  [
    { disks: { a: { sizeGiB: 1, aws: { device: "/dev/sdf" } }, b: { sizeGiB: 1, aws: { device: "/dev/xvdf" } } } },
    'disks.b: would be attached as /dev/xvdf, like the disk "a"',
  ],
  [{ cloudInit: { runcmd: ["x".repeat(16_000)] } }, "aws takes 16384"],
])("flags %j", (edit, fault) => {
  expect(faultsOf(file(edit))).toEqual([expect.stringContaining(fault)]);
});

it("takes an image's name only with its owner, and an id alone", () => {
  const ownerless = { ...file({}), aws: {} };
  expect(faultsOf(ownerless)).toEqual([expect.stringContaining("Add aws.imageOwner")]);
  expect(faultsOf({ ...ownerless, image: "ami-0a1b2c3d" })).toEqual([]);
});

it("keeps a disk's device when other disks come and go", () => {
  expect(devicesOf(["logs", "data"])[1]).toBe(devicesOf(["data"])[0]);
});

it("gives each of a numbered series of disks a device of its own", () => {
  const names = Array.from({ length: 26 }, (_, index) => `data${index + 1}`);
  expect(new Set(devicesOf(names)).size).toBe(26);
});
