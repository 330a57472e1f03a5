import { diffClusters } from "../../../model/diff";
import { clusterOf, lab } from "../../support/clusters";

const base = lab({
  profile: "kubernetes",
  pools: { master: { count: 3 }, node: { count: 3, disks: { data: { sizeGiB: 10, mount: "/srv" } } } },
});

function diff(edit: object, from: object = {}) {
  const result = diffClusters(clusterOf(lab(base, from)), clusterOf(lab(base, edit)));
  const lines = [...result.hosts, ...result.disks].map(
    ({ id, action, causes, refused }) => `${id} ${action}${refused ? " refused" : ""}: ${causes}`,
  );
  return { ...result, lines };
}

it("says that a new image leaves every host alone", () => {
  expect(diff({ image: "Rocky 10" })).toMatchObject({ lines: [], newHostsOnly: ["image"], destroys: false });
});

it("names only the retired host and its disk", () => {
  expect(diff({ pools: { node: { count: 2, retired: [2] } } })).toMatchObject({
    lines: ["node_2 deleted: pools.node.retired", "node_2_data deleted: pools.node.retired"],
    destroys: true,
  });
});

it("foresees the guard's refusal of a lowered count, and that protect: false lifts it", () => {
  const lowered = { pools: { node: { count: 2 } } };
  expect(diff(lowered).lines).toContain("node_3_data deleted refused: pools.node.count");
  expect(diff({ ...lowered, protect: false }).lines).toContain("node_3_data deleted: pools.node.count");
});

it("keeps the disk of a rebuilt host, and refuses to rebuild a stateful one", () => {
  const hosts = { 1: { generation: 1 } };
  expect(diff({ pools: { node: { hosts }, master: { hosts } } }).lines).toEqual([
    "master_1 replaced refused: generation",
    "node_1 replaced: generation",
  ]);
});

it("refuses to take a quorum down at once, and not one member of three", () => {
  expect(diff({ size: "m1.huge", protect: false })).toMatchObject({
    refused: true,
    lines: expect.arrayContaining(["master_1 restarted refused: size", "node_1 restarted: size"]),
    refusals: expect.arrayContaining([expect.stringContaining("etcd quorum at once: master01, master02, master03")]),
  });
  expect(diff({ pools: { master: { hosts: { 2: { size: "m1.huge" } } } } })).toMatchObject({
    lines: ["master_2 restarted: size"],
    refused: false,
  });
});

it("gives the narrow remedy for a stateful host", () => {
  expect(diff({ pools: { master: { hosts: { 1: { generation: 1 } } } } }).refusals).toEqual([
    expect.stringContaining("set stateful: false on that host"),
  ]);
  expect(diff({ pools: { master: { hosts: { 3: { roles: ["node"] } } } } }).refusals).toEqual([
    expect.stringContaining("master03 is no longer stateful"),
  ]);
});

it("foresees that protection covers a replacement in the deploy that brings it back", () => {
  const rebuilt = { pools: { master: { hosts: { 1: { generation: 1 } } } } };
  expect(diff(rebuilt, { protect: false }).lines).toEqual(["master_1 replaced refused: generation"]);
});

it.each([{}, { protect: false }])("holds a pool that says protect: true against the top's false, from %j", (top) => {
  const node = (count: number) => ({ pools: { node: { protect: true, count } } });
  expect(diff({ protect: false, ...node(0) }, { ...top, ...node(3) }).lines).toContain(
    "node_1_data deleted refused: pools.node.count",
  );
});

it.each([
  [{ protect: false }, "master01, master02, master03, the disk data of node01, the disk data of node02, and 1 more"],
  [{ pools: { master: { hosts: { 2: { stateful: false } } } } }, "from master02."],
  [{ pools: { node: { disks: { data: { scratch: true } } } } }, "from the disk data of node01"],
])("says that %j lifts protection", (edit, names) => {
  expect(diff(edit).warnings).toEqual([expect.stringMatching(new RegExp(`^This lifts protection.*${names}`))]);
});

it("does not refuse reboots that go one host at a time", () => {
  const steps = [{ reboot: true }];
  const { lines, refusals } = diff({ steps, rerunSteps: 1 }, { steps });
  expect([lines[0], refusals]).toEqual(["master_1 restarted: rerunSteps", []]);
});

it.each([
  [{ backend: { type: "s3", bucket: "b", region: "r" } }, "The backend changes"],
  [{ pools: { node: { disks: { data: { sizeGiB: 5 } } } } }, "cannot shrink"],
])("warns of %j", (edit, warning) => {
  expect(diff(edit).warnings).toContainEqual(expect.stringContaining(warning));
});

it("lists the ports that open", () => {
  expect(diff({ firewall: { rules: [{ ports: [443], from: ["0.0.0.0/0"] }] } }).ports).toEqual([
    { action: "opened", protocol: "tcp", ports: "443", from: "0.0.0.0/0", pool: "all", purpose: "firewall.rules" },
  ]);
});
