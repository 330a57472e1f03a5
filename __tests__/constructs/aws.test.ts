import { mergeLayers } from "../../model/layers";
import { base } from "../e2e/aws/base";
import { synth } from "../support/clusters";

const pools = { db: { count: 2, disks: { data: { sizeGiB: 10 } } } };
const stack = (edit: object = {}) => synth(mergeLayers([base, { profile: "ansible", pools }, edit as any]));

it("opens nothing to the world, and lets members reach each other by their group", () => {
  const rules = Object.values<any>(stack().resource.aws_vpc_security_group_ingress_rule);
  expect(rules.map(({ cidr_ipv4, referenced_security_group_id: group }) => cidr_ipv4 ?? group).sort()).toEqual([
    "${aws_security_group.cluster.id}",
    "${aws_security_group.cluster.id}",
    "203.0.113.0/24",
  ]);
});

it("makes the same network whatever the zones and public addresses are", () => {
  const { aws_subnet: subnets } = stack().resource;
  expect(stack({ zones: ["us-east-1c"], aws: { publicIp: false } }).resource.aws_subnet).toEqual(subnets);
});

it("takes existing subnets in turn by host number, and makes no network", () => {
  const { resource } = stack({ aws: { subnets: ["subnet-0a", "subnet-0b"] }, pools: { db: { retired: [1] } } });
  expect(["db_2", "db_3"].map((id) => resource.terraform_data[`${id}_place`].input.subnet)).toEqual([
    "${data.aws_subnet.subnet-0b.id}",
    "${data.aws_subnet.subnet-0a.id}",
  ]);
  expect(resource.aws_vpc).toBeUndefined();
});

it("looks nothing up for an image's id", () => {
  const { resource, data } = stack({ image: "ami-0a1b2c3d" });
  expect([resource.aws_instance.db_1.ami, data.aws_ami_ids]).toEqual(["ami-0a1b2c3d", undefined]);
});

it.each([
  [{}, { type: "gp3", iops: 3000, throughput: 125 }],
  [
    { type: "io2", aws: { iops: 900 } },
    { type: "io2", iops: 900 },
  ],
  [{ type: "gp2" }, { type: "gp2" }],
])("sends IOPS to the volume types that take them: %j", (data, expected) => {
  const { type, iops, throughput } = stack({ pools: { db: { disks: { data } } } }).resource.aws_ebs_volume.db_1_data;
  expect({ type, iops, throughput }).toEqual(expected);
});

it("keeps a user's tags as text on everything of a host's", () => {
  const { resource } = stack({ tags: { note: "${not.a.reference}" } });
  const tagged = [
    resource.aws_instance.db_1,
    resource.aws_instance.db_1.root_block_device,
    resource.aws_ebs_volume.db_1_data,
  ];
  for (const { tags } of tagged)
    expect(tags).toMatchObject({ note: "$${not.a.reference}", "muster:environment": "lab" });
});

it("starts a host again only where a volume may be taken from it", () => {
  expect(stack().resource.aws_ec2_instance_state).toBeUndefined();
  const { resource } = stack({ pools: { db: { hosts: { 2: { disks: { data: "removed" } } } } } });
  expect(Object.keys(resource.aws_ec2_instance_state)).toEqual(["db_2_running"]);
});
