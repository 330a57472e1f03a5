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

it("warns when a quorum goes down at once, and not for one member of three", () => {
  expect(diff({ size: "m1.huge" }).warnings).toContainEqual(expect.stringContaining("3 of 3 etcd hosts at once"));
  expect(diff({ pools: { master: { hosts: { 2: { size: "m1.huge" } } } } })).toMatchObject({
    lines: ["master_2 restarted: size"],
    warnings: [],
  });
});

it("does not warn of reboots that go one host at a time", () => {
  const steps = [{ reboot: true }];
  const { lines, warnings } = diff({ steps, rerunSteps: 1 }, { steps });
  expect([lines[0], warnings]).toEqual(["master_1 restarted: rerunSteps", []]);
});

it.each([
  [{ backend: { type: "s3", bucket: "b", region: "r" } }, "The backend changes"],
  [{ pools: { node: { disks: { data: { sizeGiB: 5 } } } } }, "cannot shrink"],
  [{ pools: { master: { hosts: { 3: { roles: ["node"] } } } } }, "master03 is no longer stateful"],
])("warns of %j", (edit, warning) => {
  expect(diff(edit).warnings).toContainEqual(expect.stringContaining(warning));
});

it("lists the ports that open", () => {
  expect(diff({ firewall: { rules: [{ ports: [443], from: ["0.0.0.0/0"] }] } }).ports).toEqual([
    { action: "opened", protocol: "tcp", ports: "443", from: "0.0.0.0/0", pool: "all", purpose: "firewall.rules" },
  ]);
});
