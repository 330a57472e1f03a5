import { mergeLayers } from "../../../../model/layers";
import type { FileSettings } from "../../../../rig/environment-file";
import type { Ec2StandIn } from "../../../../rig/platforms/aws";
import { base, planReading } from "../../aws/base";
import { expectDiffAgreesWithPlan } from "../../support/agreement";
import { applyEdit, destroyedBy, diskIds, expectAnsibleReachesAll, expectCleanDestroy } from "../../support/rig";
import { hostsIn, summary, useRig, withEdit } from "../../support/rig";

const data = { sizeGiB: 10, mount: "/srv/data" };
const store = { sizeGiB: 1, mount: "/srv/store", scratch: true, aws: { ephemeral: true } };

describe("EC2 hosts of every kind, in a VPC that Muster makes", () => {
  const rig = useRig(
    "lab",
    mergeLayers([
      base,
      {
        profile: "ansible",
        zones: ["us-east-1a", "us-east-1b"],
        aws: { natGateway: true },
        pools: {
          db: { count: 2, disks: { data: { ...data, type: "io2", aws: { iops: 500 } } } },
          xen: { size: "m3.medium", disks: { data, store } },
          nitro: { size: "m6id.large", disks: { store }, aws: { elasticIp: true } },
          cheap: { aws: { spot: true, spotMaxPrice: 0.05 } },
          hidden: { aws: { publicIp: false } },
        },
      },
    ]),
  );
  const ssh = (hostId: string, script: string) => rig().emitted.ssh(hostId, script);
  const calls = (action: string) =>
    rig()
      .requests.map(({ body }) => Object.fromEntries(new URLSearchParams(body)))
      .filter(({ Action }) => Action === action);
  const deployed = async (address: string) => {
    const { resources } = JSON.parse((await rig().terraform.run("show", "-json")).stdout).values.root_module;
    return resources.find((resource: any) => resource.address === address).values;
  };
  const refusal = async (edit: (file: FileSettings) => void) => {
    const { exitCode, output } = await withEdit(rig(), edit, () => rig().terraform.attempt("plan"));
    expect(exitCode).toBe(1);
    return output.replace(/\s+/g, " ");
  };

  it("finds volumes and instance stores on Xen and on Nitro, and plans nothing afterwards", async () => {
    await rig().apply();
    await expectAnsibleReachesAll(rig());
    const links = "sudo readlink /var/lib/muster/disks/data /var/lib/muster/disks/store || true";
    expect(await ssh("xen_1", links)).toMatch(/^\/dev\/xvd[bc][a-z]\n\/dev\/xvdb$/);
    expect(await ssh("db_1", links)).toMatch(/^\/dev\/disk\/by-id\/nvme-Amazon_Elastic_Block_Store_vol\w+$/);
    expect(await ssh("nitro_1", "findmnt -n -o FSTYPE /srv/store")).toBe("ext4");
    expect(summary(await rig().plan())).toEqual([]);
  });

  it("boots the owner's image for the host's architecture, though a stranger's is newer", async () => {
    expect((await deployed("aws_instance.db_1")).ami).toBe((await deployed("data.aws_ami_ids.image_1")).ids[0]);
    expect((await deployed("data.aws_ami_ids.image_1")).ids).toHaveLength(1);
  });

  it("names, encrypts and shields each instance in the call that launches it", () => {
    expect(calls("RunInstances")).toHaveLength(6);
    for (const call of calls("RunInstances")) {
      expect(Object.values(call)).toContain("Name");
      expect(call["MetadataOptions.HttpTokens"]).toBe("required");
      expect(Object.keys(call).filter((key) => key.endsWith("Ebs.Encrypted") && call[key] === "true")).toHaveLength(1);
    }
    expect(calls("CreateVolume").map(({ Encrypted }) => Encrypted)).toEqual(["true", "true", "true"]);
  });

  it("gives a host with publicIp: false a private address only", async () => {
    expect((await rig().machine("hidden_1")).addresses).toEqual([rig().emitted.host("hidden_1").address]);
  });

  it.each([{ natGateway: false }, { cidr: "10.1.0.0/16" }])("agrees with muster diff on %j", async (aws) => {
    const before = rig().file.cluster();
    await withEdit(
      rig(),
      (file) => Object.assign(file.aws, aws),
      () => expectDiffAgreesWithPlan(rig(), before, planReading),
    );
  });

  it("rebuilds a host in its disk's zone and at its address, after the zones were edited", async () => {
    const before = {
      disks: await diskIds(rig()),
      db: rig().emitted.host("db_2"),
      nitro: rig().emitted.host("nitro_1"),
    };
    await ssh("db_2", "echo kept | sudo tee /srv/data/kept");
    rig().edit((file) => (file.zones = ["us-east-1c"]));
    expect(summary(await rig().plan())).toEqual([]);

    const stops = calls("StopInstances").length;
    const plan = await applyEdit(rig(), ({ pools }) => {
      Object.assign(pools.db, { count: 3, hosts: { 2: { generation: 1 } } });
      pools.nitro.hosts = { 1: { generation: 1 } };
    });
    expect(hostsIn(plan)).toEqual(["db_2", "db_3", "nitro_1"]);
    expect(calls("StopInstances")).toHaveLength(stops + 1);
    expect((await deployed("aws_instance.db_2")).availability_zone).toBe("us-east-1b");
    expect((await deployed("aws_instance.db_3")).availability_zone).toBe("us-east-1c");
    expect(rig().emitted.host("db_2").privateAddress).toBe(before.db.privateAddress);
    expect(rig().emitted.host("nitro_1").address).toBe(before.nitro.address);
    expect(await diskIds(rig())).toEqual(expect.arrayContaining(before.disks));
    expect(await ssh("db_2", "cat /srv/data/kept")).toBe("kept");
  });

  it("restarts a host for a new size, replaces a Spot host, and lists their new addresses", async () => {
    const { address } = rig().emitted.host("db_1");
    const plan = await applyEdit(rig(), ({ pools }) => (pools.db.size = pools.cheap.size = "m7i.xlarge"));

    expect(destroyedBy(plan)).toEqual(["replace aws_instance.cheap_1"]);
    expect(rig().emitted.host("db_1").address).not.toBe(address);
    await expectAnsibleReachesAll(rig());
    expect(summary(await rig().plan())).toEqual([]);
  });

  it("refuses, before anything is made, a missing instance store and a size that the zone lacks", async () => {
    expect(await refusal(({ pools }) => (pools.extra = { disks: { store } }))).toContain(
      "m7i.large has no instance store",
    );
    expect(await refusal(({ pools }) => (pools.extra = { zones: ["us-east-1e"] }))).toContain(
      "us-east-1e does not offer m7i.large",
    );
  });

  it("plans nothing once the image is withdrawn, and refuses a rebuild before deleting the host", async () => {
    await (rig().standIn as Ec2StandIn).withdrawImages();
    expect(summary(await rig().plan())).toEqual([]);
    expect(await refusal(({ pools }) => (pools.db.hosts[2].generation = 2))).toContain("has no AMI named Rocky-9");
  });

  it("is destroyed without its image", () => expectCleanDestroy(rig()));
});

describe("EC2 hosts in what the account already has", () => {
  const aws = { vpc: "default", keyPair: "libra", securityGroups: ["public"], instanceProfile: "nodes" };
  const rig = useRig("lab", { ...base, aws, image: "ami-0a1b2c3d", profile: "ansible", pools: { node: {} } });

  it("makes no network or key pair, and joins the named group", async () => {
    const plan = await applyEdit(rig(), () => undefined);
    expect(plan.filter(({ type }) => /^aws_(vpc|subnet|key_pair)$/.test(type))).toEqual([]);
    const [joined] = rig().requests.filter(({ body }) => body.includes("Action=CreateNetworkInterface&"));
    expect(joined!.body.match(/SecurityGroupId\.\d/g)).toHaveLength(3);
    await expectAnsibleReachesAll(rig());
    expect(summary(await rig().plan())).toEqual([]);
  });

  it("holds only a new host to aws.publicIp", async () => {
    rig().edit((file) => (file.aws.publicIp = false));
    expect(hostsIn(await rig().plan())).toEqual([]);
    const grow = ({ pools }: FileSettings) => (pools.node.count = 2);
    expect((await withEdit(rig(), grow, () => rig().terraform.attempt("plan"))).output).toContain("contradicts");
  });

  it("leaves nothing behind", () => expectCleanDestroy(rig()));
});
