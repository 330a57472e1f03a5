import { firewallRules } from "../../model/firewall";
import { clusterOf, exampleNames, exampleText, lab } from "../support/clusters";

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
