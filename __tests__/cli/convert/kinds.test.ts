import { publicKeyLines } from "../../support/keys";
import { awsSettings } from "../../../model/platforms/aws/settings";
import { listedAddress, vsphereSettings } from "../../../model/platforms/vsphere";
import { clusterOf, faultsOf, synth } from "../../support/clusters";
import { converted, samples } from "../../support/conversions";

const office = "203.0.113.0/24";

/** Passes `check` without so much as a warning, and synthesizes. */
function usable(text: string, name = "lab") {
  expect(faultsOf(text, { name })).toEqual([]);
  expect(Object.keys(synth(text, { name }).resource)).not.toEqual([]);
  return clusterOf(text, { name });
}

describe("kubernetes", () => {
  it("carries over the counts, flavors, network, groups and key, and lists the rest", async () => {
    const { filled, keysLeft } = await converted("kubernetes", samples("kubernetes", "terraform.tfvars"));
    const { hosts, settings } = usable(filled("Rocky 9"));
    expect(hosts.map(({ settings }) => settings.size)).toEqual([
      ...Array(3).fill("c2.xlarge"),
      ...Array(5).fill("m1.large"),
    ]);
    expect(hosts[7].fqdn).toBe("node05.staging.example.net");
    expect(settings).toMatchObject({
      ssh: { user: "centos", privateKeyFile: "~/.ssh/staging" },
      openstack: { network: "tenant net", securityGroups: ["Office SSH", "consul"] },
    });
    expect(keysLeft).toEqual([
      "OS_AUTH_URL",
      "OS_TENANT_NAME",
      "OS_USERNAME",
      "OS_PASSWORD",
      "consul_join_ip",
      "consul_datacenter",
      "consul_encrypt_key",
    ]);
  });

  it("takes the original's defaults, and marks what it required", async () => {
    const { filled } = await converted("kubernetes", {
      "terraform.tfvars.json": '{ "k8s_nodes": 4, "public_key_file": "keys/a.pub" }',
    });
    const { hosts, settings } = usable(filled("Rocky 9", publicKeyLines.ed25519, "ssh", "consul"));
    expect(hosts).toHaveLength(5);
    expect(settings).toMatchObject({ domain: "example.com", openstack: { network: "OpenShift" } });
  });

  it("lets a later file win, and says so", async () => {
    const { settings, leftBehind } = await converted("kubernetes", {
      "a.tfvars": "k8s_nodes = 4",
      "b.tfvars": "\nk8s_nodes = 0",
    });
    expect(settings.pools.node.count).toBe(0);
    expect(leftBehind).toEqual(["a.tfvars:1 k8s_nodes: the value at b.tfvars:2 wins over it."]);
  });
});

describe("nomad", () => {
  it("keeps the clients' names, the first one's own included, and the tag that joins them", async () => {
    const { filled, keysLeft } = await converted("nomad", samples("nomad", "vars", "secret_vars"));
    const { hosts, settings } = usable(filled(office, "192.168.140.1"));
    expect(hosts.map(({ name }) => name)).toEqual([
      "first-order",
      "shop-eu-client-2-012345e6",
      "shop-eu-client-3-012345e6",
    ]);
    expect(Object.keys(settings.tags)).toEqual(["7c01d2e9-fr-par", "billing-42"]);
    expect(settings).toMatchObject({
      size: "g6-standard-4",
      linode: { region: "fr-par" },
      nomad: { sudoUsername: "ops" },
    });
    expect(keysLeft).toEqual(
      expect.arrayContaining(["ssh_keys", "consul_nomad_autojoin_token", "root_pass", "api_token"]),
    );
  });

  it("takes the servers' addresses, and nothing else, from their file", async () => {
    const { filled } = await converted("nomad", samples("nomad", "vars", "server-vars"));
    expect(usable(filled(office)).settings).toMatchObject({
      size: "g6-standard-4",
      nomad: { servers: ["192.168.140.1", "192.168.140.2", "192.168.140.3"] },
    });
  });

  it("makes servers of the servers' file alone", async () => {
    const { filled } = await converted("nomad", samples("nomad", "server-vars", "secret_vars"));
    expect(usable(filled(office)).hosts.map(({ name }) => name)).toEqual(
      [1, 2, 3].map((number) => `shop-server-${number}-7c01d2e9`),
    );
  });
});

describe("openshift3", () => {
  const firstOfEachPool = (text: string) =>
    Object.fromEntries(usable(text).pools.map(({ name, hosts }) => [name, hosts[0]]));

  it("reads a shell file, in which a pool's variable wins over the general one", async () => {
    const { filled, keysLeft } = await converted("openshift3", samples("openshift3", "cluster.env"));
    const { master, compute, infra } = firstOfEachPool(filled(office, "my-key"));
    expect(master.settings).toMatchObject({ size: "m5.xlarge", image: "ami-0a1b2c3d", rootDisk: { sizeGiB: 40 } });
    expect(compute.settings).toMatchObject({
      size: "m5.large",
      rootDisk: { sizeGiB: 85 },
      disks: { docker: { sizeGiB: 64 } },
    });
    expect(awsSettings.of(compute)).toMatchObject({
      region: "eu-west-1",
      publicIp: true,
      subnets: ["subnet-0a1b2c3d"],
      securityGroups: ["public", "monitoring"],
    });
    expect(awsSettings.of(infra).securityGroups).toEqual(["public", "routers"]);
    expect(keysLeft).toEqual([
      "AWS_ACCESS_KEY_ID",
      "AWS_SECRET_ACCESS_KEY",
      "family",
      "ec2_keypair",
      "os_master_root_vol_iops",
      "os_node_root_vol_size",
    ]);
  });

  it("reads a variables file, whose name gives the type and the cluster", async () => {
    const { filled } = await converted("openshift3", samples("openshift3", "vars.online.shop.yml"));
    const { compute } = firstOfEachPool(filled(office, "self"));
    expect(compute.name).toMatch(/^shop-/);
    expect(compute.settings).toMatchObject({
      count: 6,
      size: "r5.large",
      ssh: { user: "root" },
      aws: { vpc: "default", publicIp: false },
    });
  });

  it("lets the variables file win over the shell, in either order, and a name hide the shell's AMI", async () => {
    const { settings, keysLeft } = await converted(
      "openshift3",
      samples("openshift3", "vars.online.shop.yml", "cluster.env"),
    );
    expect(settings).toMatchObject({
      image: "openshift-rhel7_*",
      size: "m5.large",
      aws: { region: "us-west-2", keyPair: "shop" },
    });
    expect(keysLeft).toContain("ec2_image");
  });

  it("gives an io1 volume the original's IOPS, and makes the docker disk ephemeral", async () => {
    const script =
      "num_etcd=3 os_etcd_vol_type=io1 os_docker_vol_ephemeral=yes ec2_instance_type=m5d.large bin/cluster create aws shop";
    const { etcd, master } = firstOfEachPool((await converted("openshift3", { "run.sh": script })).filled(office));
    expect(etcd.disks[0].settings).toMatchObject({ type: "io1", aws: { iops: 500 } });
    expect(master.disks[0].settings).toMatchObject({ aws: { ephemeral: true } });
  });
});

describe("muchos", () => {
  const both = samples("muchos", "muchos.props", "azure_multiple_vmss_vars.yml");
  const withProps = (from: string | RegExp, to: string) => ({
    ...both,
    "muchos.props": both["muchos.props"].replace(from, to),
  });

  it("makes a pool of each set, behind the proxy", async () => {
    const { filled, keysLeft } = await converted("muchos", both);
    const { pools, settings } = usable(filled(office), "lake");
    const [proxy, leaders, workers] = pools;
    expect(settings).toMatchObject({
      azure: { location: "northeurope", resourceGroup: { name: "lake-rg" }, subnet: { cidr: "10.8.4.0/22" } },
      muchos: { hdfsHa: true },
    });
    expect(proxy.hosts).toMatchObject([{ name: "gate", settings: { size: "Standard_D2s_v3" } }]);
    expect(leaders.hosts[2].roles).toEqual(["zookeeper", "journalnode", "client"]);
    expect(leaders.hosts[0].disks).toMatchObject(
      Array(2).fill({ settings: { sizeGiB: 512, type: "Premium_LRS", azure: { caching: "ReadWrite" } } }),
    );
    expect(workers.settings).toMatchObject({ count: 10, azure: { spot: true }, muchos: { devicePattern: "nvme*n1" } });
    expect(workers.hosts[0].disks).toEqual([]);
    expect(keysLeft).toEqual(
      expect.arrayContaining(["general.accumulo_password", "azure.numnodes", "azd8s.accumulo_tserv_mem", "nodes.gate"]),
    );
  });

  it("makes no proxy where the file names none", async () => {
    const { filled } = await converted("muchos", withProps("azure_proxy_host = gate", "azure_proxy_host ="));
    expect(clusterOf(filled(office)).pools.map(({ name }) => name)).toEqual(["ldr", "worker"]);
  });

  it("leaves the roles of a single set to be filled in", async () => {
    const props = withProps(/(use_multiple_vmss =|hdfs_ha:) True/g, "$1 False")["muchos.props"];
    const { filled } = await converted("muchos", { "muchos.props": props });
    const roles = "{ namenode: 1, resourcemanager: 1, accumulomaster: 1, zookeeper: 1, worker: all }";
    expect(usable(filled(office, roles, "128", "128", "128")).pools[1].hosts).toHaveLength(8);
  });

  it.each([
    [samples("muchos", "muchos.props"), /^muchos.props:24 azure.use_multiple_vmss: .* Name that file too/],
    [samples("muchos", "azure_multiple_vmss_vars.yml"), /Name muchos.props too/],
    [withProps("= azure", "= ec2"), /^muchos.props:6 general.cluster_type: is not azure/],
    [
      { ...both, "sets.yml": "vars_list: [{ name_suffix: a-b }, { name_suffix: a_b }]" },
      /^sets.yml:1 vars_list.1.name_suffix: gives the same name/,
    ],
  ])("refuses what it cannot convert (%#)", (files, fault) =>
    expect(converted("muchos", files)).rejects.toThrow(fault),
  );
});

describe("openshift4", () => {
  const inventory = samples("openshift4", "inventory.yaml");
  const edited = (from: string | RegExp, to: string) => ({
    "inventory.yaml": inventory["inventory.yaml"].replace(from, to),
  });
  const sha256 = "ab".repeat(32);
  const answers = [office, "lab", "compute", sha256, publicKeyLines.ecdsa, "idm.example.net", "EXAMPLE.NET", "4"];

  it("keeps each node's name, address and hardware, and tells its type from its name", async () => {
    const { hosts } = usable((await converted("openshift4", inventory)).filled(...answers));
    const row = (host: (typeof hosts)[0]) =>
      [
        host.fqdn,
        ...host.roles,
        listedAddress(host),
        vsphereSettings.of(host).cores,
        vsphereSettings.of(host).datastore,
      ].join(" ");
    expect(hosts.map(row)).toEqual([
      "bootstrap.oak.example.net bootstrap 192.0.2.20 4 shared",
      "master0.oak.example.net control-plane 192.0.2.21 4 local-1",
      "master1.oak.example.net control-plane 192.0.2.22 4 local-2",
      "master2.oak.example.net control-plane 192.0.2.23 4 shared",
      "worker0.oak.example.net compute 192.0.2.31 4 shared",
      "worker1.oak.example.net compute 192.0.2.32 8 shared",
      "store-0.oak.example.net compute 192.0.2.41 10 shared",
    ]);
    expect(hosts[1].settings).toMatchObject({ vsphere: { subnet: "192.0.2.0/25", latencySensitivity: "high" } });
    expect(hosts[6].settings).toMatchObject({
      rootDisk: { sizeGiB: 200 },
      disks: { disk1: { sizeGiB: 800, vsphere: { unit: 1, datastore: "local-1" } } },
    });
  });

  it("believes node_type over a name, and reads controller_number too", async () => {
    const files = edited(
      /worker1: \{/,
      "master-of-none: { node_type: compute, disks: [{ size_gb: 5, controller_number: 0, unit_number: 8 }],",
    );
    const host = usable((await converted("openshift4", files)).filled(...answers)).hosts.find(
      ({ name }) => name === "master-of-none",
    )!;
    expect(host.roles).toEqual(["compute"]);
    expect(host.disks[0].settings).toMatchObject({ vsphere: { unit: 7 } });
  });

  it("takes names from a decrypted vault, which wins", async () => {
    const { filled } = await converted("openshift4", samples("openshift4", "vault.yaml", "inventory.yaml"));
    expect(usable(filled(office, sha256, publicKeyLines.ecdsa, "EXAMPLE.NET", "4")).settings).toMatchObject({
      vsphere: { datacenter: "lab", network: "Production" },
      openshift4: { dns: { server: "idm.example.net", kerberos: { user: "dns-updater" } } },
    });
  });

  it("keeps DHCP, and takes a cluster without a bootstrap node to be installed", async () => {
    const { filled } = await converted("openshift4", edited(/ +(use_static_ip|gateway|bootstrap):.*\n/g, ""));
    const { settings } = usable(filled(...answers.slice(0, -1)));
    expect(vsphereSettings.of({ settings }).subnet).toBeUndefined();
    expect(settings).toMatchObject({ openshift4: { bootstrap: "done" } });
  });

  it.each(["https://user:SECRET@mirror/a.ova", "https://mirror/a.ova?sig=SECRET"])(
    "does not copy the URL %s",
    async (url) => {
      const { settings } = await converted("openshift4", edited(/https:\S+\.ova/, url));
      expect(settings.vsphere.ova.url).toBe("FILL_IN");
    },
  );

  it.each([
    ["255.255.255.128", "255.0.255.0", /^inventory.yaml:27 .*mask: is not a netmask/],
    ["provision_group: nodes", "provision_group: pg", /pg: lists no hosts/],
    ["worker0: {", "worker0: { node_type: infra,", /^inventory.yaml:42 .*node_type: is no type of node/],
    ["worker0:", "worker[0:3]:", /^inventory.yaml:42 .*is a range of hosts/],
  ])("refuses %s changed to %s", (from, to, fault) =>
    expect(converted("openshift4", edited(from, to))).rejects.toThrow(fault),
  );
});
