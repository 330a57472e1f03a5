import { firewallRules } from "../../model/firewall";
import { stepsOf } from "../../model/steps";
import { renderFirewallPolicy } from "../../profiles/openshift4/access";
import { clusterOf, exampleNames, exampleText, example, faultsOf, filesOf, lab } from "../support/clusters";

const ruleIds = (edit: object) => firewallRules(clusterOf(lab(edit))).map(({ id }) => id);

it("opens SSH to the listed ranges and the cluster, and nothing else but ping", () => {
  expect(ruleIds({})).toEqual(["all_tcp_22_203-0-113-0-24", "all_tcp_22_cluster", "all_icmp_all_cluster"]);
});

it("opens outside SSH on the bastion alone", () => {
  const ids = ruleIds({
    ssh: { bastion: { pool: "gate" } },
    pools: { gate: { openstack: { floatingIpPool: "public" } }, node: {} },
  });
  expect(ids.filter((id) => id.includes("203-0"))).toEqual(["gate_tcp_22_203-0-113-0-24"]);
});

it("opens a profile's client port only on the pools that serve it, to firewall.allowFrom", () => {
  const ids = ruleIds({ profile: "kubernetes", firewall: { allowFrom: ["198.51.100.0/24"] } });
  expect(ids.filter((id) => id.includes("6443"))).toEqual([
    "master_tcp_6443_cluster",
    "master_tcp_6443_198-51-100-0-24",
  ]);
});

it("adds the user's rules, and never the same rule twice", () => {
  const ids = ruleIds({ firewall: { rules: [{ ports: [22, "80-81"], from: ["cluster"] }] } });
  expect(ids).toEqual([...ruleIds({}), "all_tcp_80-81_cluster"]);
});

it.each(exampleNames)("opens nothing to the world in %s", (name) => {
  const sources = firewallRules(clusterOf(exampleText(name), { name })).map(({ source }) => source);
  expect(sources.filter((source) => source !== "cluster" && Number(source.split("/")[1]) < 8)).toEqual([]);
});

describe("a profile's client ports", () => {
  const reachedFrom = (edit: object) => [
    ...new Set(
      firewallRules(clusterOf(lab(edit)))
        .filter(({ purpose, source }) => purpose !== "SSH" && source !== "cluster")
        .map(({ source }) => source),
    ),
  ];
  const wholeCloud = Array.from({ length: 8 }, (_, index) => `20.${index}.0.0/16`);

  describe.each(["kubernetes", "nomad", "openshift3"])("of %s", (profile) => {
    it.each([[["0.0.0.0/0"]], [["0.0.0.0/1", "128.0.0.0/1"]], [["52.0.0.0/10"]], [wholeCloud]])(
      "stay closed when SSH is open to %j",
      (allowFrom) => {
        expect(reachedFrom({ profile, ssh: { allowFrom } })).toEqual([]);
        expect(faultsOf(lab({ profile, ssh: { allowFrom } }))).toEqual([
          expect.stringMatching(/warning: .*firewall.allowFrom/),
        ]);
      },
    );

    it("still take an office's and a private range from ssh.allowFrom", () => {
      const own = ["198.18.4.0/24", "10.0.0.0/8", "198.19.0.0/16"];
      expect(reachedFrom({ profile, ssh: { allowFrom: ["0.0.0.0/0", ...own] } })).toEqual(own);
    });

    it("open to the world when the file says so", () => {
      expect(reachedFrom({ profile, firewall: { allowFrom: ["0.0.0.0/0"] } })).toEqual(["0.0.0.0/0"]);
    });
  });

  it("stay closed on OpenShift 4's helper too", () => {
    const file = { ...example("vsphere-openshift"), firewall: {}, ssh: { allowFrom: ["0.0.0.0/0", "198.18.4.0/24"] } };
    const policy = renderFirewallPolicy(clusterOf(file));
    expect(policy).toContain("198.18.4.0/24");
    expect(policy).not.toContain("0.0.0.0/0");
  });

  it("never open to Linode's other customers by inheritance", () => {
    const file = example("linode-nomad", { ssh: { allowFrom: ["192.168.0.0/16"] } });
    expect(faultsOf(file)).toContainEqual(expect.stringMatching(/\d firewall.allowFrom: is missing.*other customers/));
  });
});

describe("a bastion's pool", () => {
  const gate = { openstack: { floatingIpPool: "public" } };
  const behind = (profile: string, pools: object, edit = {}) =>
    lab({ profile, ssh: { bastion: { pool: "gate" } }, pools: { gate, ...pools } }, edit);

  it.each([
    ["kubernetes", "master"],
    ["nomad", "server"],
    ["openshift3", "master"],
  ])("takes no role of %s", (profile, pool) => {
    expect(clusterOf(behind(profile, { [pool]: {} })).hosts[0]).toMatchObject({ id: "gate_1", roles: [] });
  });

  it("keeps a role that the file gives it, in words or by the pool's name", () => {
    const given = behind("kubernetes", { master: {}, gate: { ...gate, roles: ["node"] } });
    expect(clusterOf(given).hosts[0]!.roles).toEqual(["node"]);
    const named = lab({ profile: "nomad", ssh: { bastion: { pool: "client" } }, pools: { client: gate, server: {} } });
    expect(clusterOf(named).hosts[0]!.roles).toEqual(["client"]);
  });

  it("gets no Consul client, and so no gossip key", () => {
    const consul = { join: ["10.0.0.9"], url: "https://example.net/consul.zip", sha256: "0".repeat(64) };
    const cluster = clusterOf(behind("kubernetes", { master: {} }, { kubernetes: { consul } }));
    expect(cluster.hosts.map((host) => stepsOf(cluster, host).length)).toEqual([0, 1]);
  });

  it("takes nothing but SSH from outside the cluster", () => {
    const cluster = clusterOf(
      behind("nomad", { client: {} }, { nomad: { servers: ["10.0.0.9"], clusterUuid: "abc" } }),
    );
    const outside = firewallRules(cluster).filter(({ source }) => source !== "cluster");
    expect(outside.filter(({ pool }) => pool !== "client").map(({ id }) => id)).toEqual(["gate_tcp_22_203-0-113-0-24"]);
    expect(outside.map(({ id }) => id)).toContain("client_tcp_8301_10-0-0-9-32");
  });

  it("is still Muchos's proxy", () => {
    const properties = filesOf(behind("muchos", { leader: {}, worker: {} }))["conf/muchos.props"];
    expect(properties).toMatch(/proxy_hostname = lab-gate-1\n[^]*\nlab-gate-1 = client\n/);
  });
});
