import { parse } from "yaml";
import { cloudConfig } from "../../model/cloud-config";
import { firewallRules, formatPorts } from "../../model/firewall";
import { stepsOf } from "../../model/steps";
import { variablesOf } from "../../model/variables";
import { clusterOf, example, faultsOf, filesOf } from "../support/clusters";

const file = (...edits: object[]) => example("openstack-kubernetes", ...edits);
const consul = {
  join: ["10.0.0.9"],
  datacenter: "east",
  url: "https://example.com/consul.zip",
  sha256: "ab".repeat(32),
};

it.each([
  [0, "master01", "40G"],
  [2, "node02", "20G"],
])("gives host %i its name, FQDN and root size at first boot", (index, hostname, rootSize) => {
  const cluster = clusterOf(file());
  const text = cloudConfig(cluster, cluster.hosts[index], ["ssh-ed25519 AAAA"]);
  expect(text).toMatch(/^#cloud-config\n/);
  expect(parse(text, { version: "1.1" })).toMatchObject({
    hostname,
    fqdn: `${hostname}.k8s.example.com`,
    write_files: [
      {
        path: "/etc/sysconfig/docker-storage-setup",
        owner: "root:root",
        permissions: "0644",
        content: `GROWPART=true\nROOT_SIZE=${rootSize}\n`,
      },
    ],
  });
});

it("emits Kubespray's groups, with etcd on a pool of its own if the file says so", () => {
  const pools = { master: { roles: ["control-plane"] }, etcd: { count: 3, roles: ["etcd"] } };
  const { all } = parse(filesOf(file({ pools }))["inventory.yaml"]);
  const members = (group: string) => Object.keys(all.children[group].hosts);
  expect(members("kube_control_plane")).toEqual(["master01"]);
  expect(members("kube_node")).toEqual(["node01", "node02"]);
  expect(members("etcd")).toEqual(["etcd01", "etcd02", "etcd03"]);
  expect(Object.keys(all.children.k8s_cluster.children)).toEqual(["kube_control_plane", "kube_node"]);
  expect(all.hosts.etcd02).toMatchObject({ ip: "10.0.0.5", etcd_member_name: "etcd02" });
});

it("opens Kubernetes' ports between members, and only SSH and the API to the operator", () => {
  const open = (source: string) =>
    firewallRules(clusterOf(file()))
      .filter((rule) => rule.source === source)
      .map((rule) => `${rule.pool ?? "all"} ${rule.protocol} ${formatPorts(rule)}`);
  expect(open("203.0.113.0/24")).toEqual(["all tcp 22", "master tcp 6443"]);
  expect(open("cluster")).toEqual(
    expect.arrayContaining([
      "master tcp 6443",
      "master tcp 2379-2380",
      "all tcp 10250",
      "all udp 4789",
      "all tcp 30000-32767",
    ]),
  );
});

it("guards the masters, which hold etcd, and not the nodes", () => {
  expect(clusterOf(file()).hosts.map(({ guarded }) => guarded)).toEqual([true, false, false]);
});

it.each([
  [
    "a root file system larger than its volume",
    { pools: { node: { rootDisk: { sizeGiB: 19 } } } },
    /sizeGiB: is smaller than the root file system of 20 GiB/,
  ],
  ["a cluster without etcd", { pools: { master: { roles: ["control-plane"] } } }, /no host has the role etcd/],
  [
    "an even number of etcd members",
    { pools: { master: { count: 2 } } },
    /warning: pools\.master\.count: Kubespray refuses 2 etcd members/,
  ],
  [
    "a Consul release without a checksum",
    { kubernetes: { consul: { ...consul, sha256: undefined } } },
    /consul\.sha256: is missing/,
  ],
])("reports %s", (_, edit, fault) => {
  expect(faultsOf(file(edit))).toEqual([expect.stringMatching(fault)]);
});

describe("the Consul client", () => {
  const gossipKey = (edit: object) =>
    variablesOf(clusterOf(file(edit))).find(({ name }) => name === "consul_encrypt_key");

  it("asks for nothing while it is off", () => {
    expect(gossipKey({})).toBeUndefined();
  });

  it("takes the gossip key as a variable that reaches neither plan nor state", () => {
    expect(gossipKey({ kubernetes: { consul } })).toMatchObject({ secrecy: "ephemeral" });
    expect(gossipKey({ kubernetes: { consul: { ...consul, encrypt: false } } })).toBeUndefined();
  });

  it("is installed after the step that brings unzip", () => {
    const cluster = clusterOf(file({ kubernetes: { consul } }));
    expect(stepsOf(cluster, cluster.hosts[1]).map(({ name }) => name)).toEqual([
      "Install unzip",
      "Install the Consul client",
    ]);
  });
});
