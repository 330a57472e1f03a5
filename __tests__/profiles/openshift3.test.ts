import { parse } from "yaml";
import { cloudConfig } from "../../model/cloud-config";
import { clusterOf, example, faultsOf, filesOf, lab } from "../support/clusters";

const file = (...edits: object[]) => example("aws-openshift", ...edits);
const cluster = (edit: object = {}, env = {}) => clusterOf(file(edit), { name: "shop", env });
const settingsOf = (pool: string, edit: object, env: object): any =>
  cluster(edit, env).pools.find(({ name }) => name === pool)!.settings;
const inventory = (edit: object = {}) => parse(filesOf(file(edit), { name: "shop" })["inventory.yaml"]!).all;
const members = (all: any, group: string) => Object.keys(all.children[group].hosts);
const withEtcd = { pools: { etcd: { count: 1 } } };

function userData(pool: string, edit: object = {}) {
  const made = cluster({ ...withEtcd, ...edit });
  const host = made.hosts.find((each) => each.pool.name === pool)!;
  return parse(cloudConfig(made, host, ["key"]));
}

describe("the layout", () => {
  it("has the original's names, tags and volumes", () => {
    const rows = cluster(withEtcd).hosts.map(({ name, settings: { tags, rootDisk }, disks: [disk] }) =>
      [name, tags["host-type"], tags["sub-host-type"], rootDisk.sizeGiB, disk!.name, disk!.settings.sizeGiB].join(" "),
    );
    expect(rows).toEqual([
      "shop-etcd-01 etcd default 25 etcd 32",
      "shop-master-01 master default 25 docker 10",
      "shop-node-compute-01 node compute 85 docker 32",
      "shop-node-compute-02 node compute 85 docker 32",
      "shop-node-infra-01 node infra 85 docker 32",
    ]);
  });

  it("tags by the cluster and not by whoever runs the synth", () => {
    expect(settingsOf("master", {}, { LOGNAME: "pat" }).tags).toMatchObject({
      "created-by": "shop",
      clusterid: "shop",
      environment: "dev",
    });
  });

  it("guards etcd's disk and the masters, and no docker disk", () => {
    const guarded = cluster(withEtcd).hosts.flatMap((host) => [host, ...host.disks].filter((each) => each.guarded));
    expect(guarded.map(({ id }) => id)).toEqual(["etcd_1", "etcd_1_etcd", "master_1"]);
  });

  it("gives a pool of any name the tags and disks of its role", () => {
    const { tags, disks } = settingsOf("gpu", { pools: { gpu: { roles: ["compute"] } } }, {});
    expect([tags["sub-host-type"], disks.docker.sizeGiB]).toEqual(["compute", 32]);
  });

  it("needs no more of another platform than an image and a size", () => {
    expect(clusterOf(lab({ profile: "openshift3" })).hosts).toHaveLength(4);
  });

  it("needs a master", () => {
    expect(faultsOf(file({ pools: { master: { count: 0 } } }))).toEqual([expect.stringContaining("the role master")]);
  });
});

describe("first boot", () => {
  it.each(["etcd", "master"])("switches requiretty off on %s hosts, in a file that sudo accepts", (pool) => {
    expect(userData(pool).write_files).toContainEqual({
      path: "/etc/sudoers.d/99-ec2-user-cloud-init-requiretty",
      owner: "root:root",
      permissions: "0440",
      content: "Defaults:ec2-user !requiretty\n",
    });
  });

  it("gives docker its disk by a path that is the same on every instance type", () => {
    expect(userData("compute").write_files[0].content).toBe("DEVS=/var/lib/muster/disks/docker\nVG=docker_vg\n");
    expect(userData("compute").mounts).toEqual([["ephemeral0"]]);
    expect(userData("etcd").write_files).toHaveLength(1);
  });

  it("logs in as root and grows /var for online", () => {
    const data = userData("master", { openshift3: { deploymentType: "online" } });
    expect(data).toMatchObject({ disable_root: false, growpart: { devices: ["/", "/var"] } });
    expect(JSON.stringify(data)).not.toContain("sudoers");
  });
});

describe("the inventory", () => {
  it("has the installer's groups, with etcd on the masters when it has no hosts", () => {
    const all = inventory();
    expect(Object.keys(all.children.OSEv3.children)).toEqual(["masters", "etcd", "nodes", "new_nodes", "lb", "nfs"]);
    expect(members(all, "etcd")).toEqual(["shop-master-01"]);
    expect(members(all, "nodes")).toHaveLength(4);
    expect(members(inventory(withEtcd), "etcd")).toEqual(["shop-etcd-01"]);
  });

  it("groups hosts by tag, with hyphens only when asked", () => {
    expect(members(inventory(), "tag_sub_host_type_infra")).toEqual(["shop-node-infra-01"]);
    expect(members(inventory({ openshift3: { hyphenatedGroups: true } }), "tag_host-type_node")).toHaveLength(3);
  });

  it("lists an added node apart from the installed ones", () => {
    const all = inventory({ pools: { compute: { hosts: { 2: { openshift3: { newNode: true } } } } } });
    for (const group of ["nodes_to_add", "new_nodes"]) expect(members(all, group)).toEqual(["shop-node-compute-02"]);
    expect(members(all, "nodes")).not.toContain("shop-node-compute-02");
  });

  it("labels nodes, keeps pods off masters and rotates syslog", () => {
    const all = inventory({ aws: { region: "eu-west-1" } });
    expect(all.hosts["shop-node-infra-01"]).toMatchObject({
      ansible_become: true,
      ec2_private_ip_address: "10.0.0.4",
      ec2_ip_address: "203.0.113.4",
      openshift_node_labels: { region: "eu-west-1", type: "infra" },
      openshift_node_group_name: "node-config-infra",
    });
    expect(all.hosts["shop-master-01"].openshift_schedulable).toBe(false);
    expect(all.children.OSEv3.vars.logrotate_scripts[0].path.split("\n")).toHaveLength(5);
  });
});

describe("the original's environment variables", () => {
  it("apply only with aws.readEnv, and an empty one is unset", () => {
    expect(settingsOf("master", { aws: { readEnv: false } }, { ec2_instance_type: "c5.large" }).size).toBe("m7i.large");
    expect(settingsOf("master", {}, { ec2_instance_type: "" }).size).toBe("m7i.large");
  });

  it("rank: the file's pool, the pool's variable, the file's top, the general variable", () => {
    const [general, own] = [{ ec2_instance_type: "a5.large" }, { ec2_node_instance_type: "c5.large" }];
    const [top, pool] = [{ size: "b5.large" }, { pools: { compute: { size: "d5.large" } } }];
    expect(settingsOf("compute", {}, general).size).toBe("a5.large");
    expect(settingsOf("compute", top, general).size).toBe("b5.large");
    expect(settingsOf("compute", top, { ...general, ...own }).size).toBe("c5.large");
    expect(settingsOf("compute", pool, { ...general, ...own }).size).toBe("d5.large");
    expect(settingsOf("infra", {}, own).size).toBe("m7i.large");
  });

  it("honour the general list of security groups", () => {
    const env = { ec2_vpc_subnet: "subnet-0a", ec2_security_groups: "['a', 'b']", ec2_master_security_groups: "m" };
    expect(settingsOf("infra", {}, env).aws).toMatchObject({ securityGroups: ["a", "b"], subnets: ["subnet-0a"] });
    expect(settingsOf("master", {}, env).aws.securityGroups).toEqual(["m"]);
  });

  it("prefer an image's name to its id, and choose the deployment's login", () => {
    const env = { ec2_image: "ami-0a", ec2_image_name: "mine_*", OS_DEPLOYMENT_TYPE: "online" };
    expect(settingsOf("master", {}, env)).toMatchObject({
      image: "mine_*",
      ssh: { user: "root" },
      aws: { imageOwner: "self" },
    });
  });

  it("fill the volume table, with 500 IOPS where a figure is needed, and never make etcd's disk ephemeral", () => {
    const env = { os_node_root_vol_size: "100", os_etcd_vol_type: "io1", os_docker_vol_ephemeral: "yes" };
    expect(settingsOf("infra", {}, env)).toMatchObject({
      rootDisk: { sizeGiB: 100 },
      disks: { docker: { aws: { ephemeral: true } } },
    });
    expect(settingsOf("etcd", {}, env).disks.etcd).toMatchObject({ type: "io1", aws: { iops: 500, ephemeral: false } });
  });

  it("bring back no disk that the file removes", () => {
    expect(settingsOf("infra", { disks: { docker: "removed" } }, { os_docker_vol_size: "50" }).disks.docker).toBe(
      "removed",
    );
  });

  it("are named with what they did", () => {
    expect(cluster({ aws: { keyPair: "ours" } }, { ec2_region: "eu-west-1", ec2_keypair: "libra" }).notes).toEqual([
      "ec2_region=eu-west-1 sets aws.region",
      "ec2_keypair gives way to the file's aws.keyPair",
    ]);
  });

  it.each([
    ["os_docker_vol_size", "big", "Write a whole number"],
    ["ec2_assign_public_ip", "maybe", "Write true or false"],
    ["ec2_security_groups", "['a'", "Write a list"],
    ["ec2_region", "Ireland", "Write a region"],
    ["ec2_image", "centos", "Write an AMI's id"],
    ["OS_DEPLOYMENT_TYPE", "atomic", '"online"'],
  ])("refuse %s=%s once, with the remedy", (name, value, remedy) => {
    const faults = faultsOf(file(), { env: { [name]: value } });
    expect(faults).toEqual([expect.stringContaining(`aws.readEnv: the variable ${name}=`)]);
    expect(faults[0]).toContain(remedy);
  });
});
