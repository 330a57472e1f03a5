import { example, lab, synth } from "../support/clusters";

const stack = (...edits: object[]) => synth(example("openstack-kubernetes", ...edits));
const resources = (...edits: object[]) => stack(...edits).resource;
const uuid = (digit: number) => "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx".replaceAll("x", String(digit));
const data = { data: { sizeGiB: 100, mount: "/srv/data" } };

describe("servers", () => {
  it("makes the master and both nodes, each named by its FQDN and booting from a volume that outlives it", () => {
    const { openstack_compute_instance_v2: servers, openstack_blockstorage_volume_v3: volumes } = resources();
    expect(Object.values<any>(servers).map(({ name }) => name)).toEqual([
      "master01.k8s.example.com",
      "node01.k8s.example.com",
      "node02.k8s.example.com",
    ]);
    expect(servers.node_2.block_device).toMatchObject([
      {
        uuid: "${openstack_blockstorage_volume_v3.node_2_boot_volume.id}",
        boot_index: 0,
        delete_on_termination: false,
      },
    ]);
    expect(servers.node_2.image_id).toBeUndefined();
    expect(Object.values<any>(volumes).map(({ size }) => size)).toEqual([50, 35, 35]);
    expect(volumes.master_1_boot_volume.timeouts).toEqual({ create: "60m", delete: "2h" });
  });

  it("gives two clusters in one project no name in common", () => {
    const names = (name: string) =>
      Object.entries<any>(
        synth({ ...example("openstack-kubernetes", { disks: data }), domain: undefined }, { name }).resource,
      )
        .filter(([type]) => type.startsWith("openstack_"))
        .flatMap(([, all]) => Object.values<any>(all).flatMap((each) => each.name ?? []));
    expect(names("red")).toEqual(expect.arrayContaining(["red", "red-master01", "red-node02-data"]));
    expect(names("red").filter((name) => names("blue").includes(name))).toEqual([]);
  });

  it("takes the names of the key pair and the groups from the file", () => {
    const made = resources({ openstack: { keyPairName: "k8s-keypair", securityGroupName: "Local K8s Access" } });
    expect(made.openstack_compute_keypair_v2.login.name).toBe("k8s-keypair");
    expect(made.openstack_networking_secgroup_v2.pool_node.name).toBe("Local K8s Access-node");
  });

  it("takes zones in turn, and puts volumes in them only when asked", () => {
    const zoned = { zones: ["a", "b"], disks: data };
    const plain = resources(zoned);
    expect(plain.openstack_compute_instance_v2.node_2.availability_zone).toBe("b");
    expect(plain.openstack_blockstorage_volume_v3.node_2_data.availability_zone).toBeUndefined();
    const volumes = resources(zoned, { openstack: { zonedVolumes: true } }).openstack_blockstorage_volume_v3;
    expect(volumes.node_2_boot_volume.availability_zone).toBe("b");
    expect(volumes.node_2_data.availability_zone).toBe("${openstack_compute_instance_v2.node_2.availability_zone}");
  });

  it("keeps each pool apart by its own policy", () => {
    const made = resources({
      pools: { master: { openstack: { antiAffinity: "strict" } }, node: { openstack: { antiAffinity: "none" } } },
    });
    expect(made.openstack_compute_servergroup_v2).toEqual({
      pool_master: expect.objectContaining({ policies: ["anti-affinity"] }),
    });
    expect(made.openstack_compute_instance_v2.node_1.scheduler_hints).toBeUndefined();
  });

  it("puts every resource in the file's region, volumes included", () => {
    const regions = Object.entries<any>(resources({ disks: data, openstack: { region: "north" } }))
      .filter(([type]) => type.startsWith("openstack_"))
      .flatMap(([, all]) => Object.values<any>(all).map(({ region }) => region));
    expect(new Set(regions)).toEqual(new Set(["north"]));
  });

  it("looks nothing up that the file gives by id", () => {
    const made = stack({ image: uuid(1), openstack: { network: uuid(2) } });
    expect(made.resource.openstack_blockstorage_volume_v3.node_1_boot_volume.image_id).toBe(uuid(1));
    expect(made.resource.openstack_networking_port_v2.node_1_port.network_id).toBe(uuid(2));
    expect(Object.keys(made.data)).toEqual(["openstack_compute_flavor_v2", "openstack_networking_secgroup_v2"]);
  });

  it("lets a data disk be named boot", () => {
    const volumes = resources({ disks: { boot: { sizeGiB: 7 } } }).openstack_blockstorage_volume_v3;
    expect([volumes.node_1_boot.size, volumes.node_1_boot_volume.size]).toEqual([7, 35]);
  });
});

describe("the network", () => {
  it("puts groups on the port and not on the server, where they would show in every plan", () => {
    const made = stack();
    expect(made.resource.openstack_compute_instance_v2.node_1.security_groups).toBeUndefined();
    expect(made.resource.openstack_networking_port_v2.node_1_port.security_group_ids).toEqual([
      "${openstack_networking_secgroup_v2.cluster.id}",
      "${openstack_networking_secgroup_v2.pool_node.id}",
      "${data.openstack_networking_secgroup_v2.existing_1.id}",
      "${data.openstack_networking_secgroup_v2.existing_2.id}",
    ]);
    expect(Object.values<any>(made.data.openstack_networking_secgroup_v2).map(({ name }) => name)).toEqual([
      "local-ssh",
      "local-consul",
    ]);
  });

  it("gives no range for ping, where Neutron would read it as a type and a code, or for all ports", () => {
    const rules = resources({
      firewall: { rules: [{ ports: ["1-65535"], from: ["cluster"] }] },
    }).openstack_networking_secgroup_rule_v2;
    const withoutRange = Object.values<any>(rules).filter((rule) => rule.port_range_min === undefined);
    expect(withoutRange.map(({ protocol }) => protocol).sort()).toEqual(["icmp", "tcp"]);
  });

  it("gives floating IPs only to the pools that ask", () => {
    const made = resources({ pools: { master: { openstack: { floatingIpPool: "public" } } } });
    expect(made.openstack_networking_floatingip_v2).toEqual({
      master_1_floating_ip: expect.objectContaining({
        pool: "public",
        port_id: "${openstack_networking_port_v2.master_1_port.id}",
      }),
    });
  });
});

describe("adoption", () => {
  const adopting = (bootVolume: string, more: object = {}) => ({
    pools: {
      node: {
        hosts: {
          1: {
            disks: data,
            adopt: { id: uuid(1), disks: { data: uuid(2) } },
            openstack: { floatingIpPool: "public", adopt: { bootVolume, floatingIp: uuid(4) } },
            ...more,
          },
        },
      },
    },
  });

  it("imports the server with its port, volumes, attachment and floating IP", () => {
    const imports = Object.fromEntries(stack(adopting(uuid(3))).import.map(({ to, id }: any) => [to, id]));
    expect(imports).toEqual({
      "openstack_compute_instance_v2.node_1": uuid(1),
      "openstack_blockstorage_volume_v3.node_1_data": uuid(2),
      "openstack_blockstorage_volume_v3.node_1_boot_volume": uuid(3),
      "openstack_networking_floatingip_v2.node_1_floating_ip": uuid(4),
      "openstack_compute_volume_attach_v2.node_1_data_attachment": `${uuid(1)}/${uuid(2)}`,
      "openstack_networking_port_v2.node_1_port": expect.stringContaining("node_1_adopted_ports.ids[0]"),
    });
  });

  it("keeps the server's name unless the file gives one", () => {
    const ignored = (more: object) =>
      resources(adopting(uuid(3), more)).openstack_compute_instance_v2.node_1.lifecycle.ignore_changes;
    expect(ignored({})).toContain("name");
    expect(ignored({ name: "renamed" })).not.toContain("name");
  });

  it("makes no boot volume for a server that has none, until it is rebuilt", () => {
    const volumes = (more: object) => Object.keys(resources(adopting("none", more)).openstack_blockstorage_volume_v3);
    expect(volumes({})).not.toContain("node_1_boot_volume");
    expect(volumes({ generation: 1 })).toContain("node_1_boot_volume");
  });
});

it.each([
  ["m1.small", { name: "m1.small" }],
  ["42", { flavor_id: "42" }],
  ["0f8fad5b-d9cb-469f-a165-70867728950e", { flavor_id: "0f8fad5b-d9cb-469f-a165-70867728950e" }],
  ["id:general1-4", { flavor_id: "general1-4" }],
  ["name:4", { name: "4" }],
])("looks the size %s up as %j", (size, key) => {
  expect(Object.values(synth(lab({ size })).data.openstack_compute_flavor_v2)).toEqual([key]);
});
