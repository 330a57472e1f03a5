import { clusterOf, lab } from "../support/clusters";

const hostsOf = (edit: object) => clusterOf(lab(edit)).hosts;

it("skips retired numbers and keeps the count of live hosts", () => {
  expect(hostsOf({ pools: { node: { count: 5, retired: [3] } } }).map(({ number }) => number)).toEqual([1, 2, 4, 5, 6]);
});

it("lets the nearest setting win, key by key", () => {
  const pools = {
    a: { count: 2, size: "pool", tags: { y: "pool" }, hosts: { 2: { size: "host", tags: { x: "host" } } } },
    b: {},
  };
  const hosts = hostsOf({ size: "top", tags: { x: "top", y: "top" }, pools });
  expect(hosts.map(({ settings }) => [settings.size, settings.tags])).toEqual([
    ["pool", { x: "top", y: "pool" }],
    ["host", { x: "host", y: "pool" }],
    ["top", { x: "top", y: "top" }],
  ]);
});

it("lets the top leave required settings to the pools", () => {
  const file = lab({
    disks: { data: { mount: "/srv" } },
    pools: { a: { ssh: { user: "ann" }, openstack: { network: "n" }, disks: { data: { sizeGiB: 5 } } } },
  });
  const cluster = clusterOf({ ...file, ssh: { allowFrom: ["203.0.113.0/24"] }, openstack: undefined });
  expect(cluster.hosts[0]!.disks[0]!.settings).toMatchObject({ mount: "/srv", sizeGiB: 5 });
  expect(cluster.settings).toMatchObject({ protect: true, backend: { type: "local" }, ssh: { bastion: { port: 22 } } });
});

it("lets one host decline a disk of its pool", () => {
  const node = { count: 2, disks: { data: { sizeGiB: 5 } }, hosts: { 1: { disks: { data: "removed" } } } };
  expect(hostsOf({ pools: { node } }).map(({ disks }) => disks.length)).toEqual([0, 1]);
});

it("stacks counted roles on the first hosts", () => {
  const hosts = hostsOf({ pools: { node: { count: 3, roles: { lead: 1, zk: 2, work: "all" } } } });
  expect(hosts.map(({ roles }) => roles)).toEqual([["lead", "zk", "work"], ["zk", "work"], ["work"]]);
});

it("leaves each host's zone alone when another retires", () => {
  const zonesOf = (node: object) =>
    Object.fromEntries(hostsOf({ zones: ["a", "b"], pools: { node } }).map((host) => [host.number, host.zone]));
  expect(zonesOf({ count: 4 })).toEqual({ 1: "a", 2: "b", 3: "a", 4: "b" });
  expect(zonesOf({ count: 3, retired: [2] })).toEqual({ 1: "a", 3: "a", 4: "b" });
});

it("uses the profile's pools only when the file names none", () => {
  expect(hostsOf({ profile: "kubernetes" }).map(({ name }) => name)).toEqual(["master01", "node01", "node02"]);
  expect(hostsOf({ profile: "kubernetes", pools: { master: {} } }).map(({ name }) => name)).toEqual(["master01"]);
});
