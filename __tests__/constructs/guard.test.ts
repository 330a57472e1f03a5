import { lab, synth } from "../support/clusters";

const stackOf = (node: object, top: object = {}) =>
  synth(lab(top, { pools: { node: { count: 2, disks: { data: { sizeGiB: 5 } } } } }, { pools: { node } }));

/** What the guard that is in force holds, and what leaves it. */
function guardOf(node: object, top: object = {}) {
  const json = stackOf(node, top);
  const [name, guard] = Object.entries<any>(json.resource.terraform_data).find(
    ([, { for_each, lifecycle }]) => for_each && lifecycle.prevent_destroy,
  )!;
  const keysIn = (value: unknown) => JSON.stringify(value).match(/node_\w+/g) ?? [];
  const leaving = json.moved.map(({ from }: any) => from).filter((from: string) => from.includes(name));
  return { guarded: keysIn(guard.for_each), released: keysIn(leaving) };
}

it("guards each data disk and each stateful host", () => {
  expect(guardOf({ hosts: { 2: { stateful: true } } })).toEqual({
    guarded: ["node_1_data", "node_2", "node_2_data"],
    released: [],
  });
});

it.each([
  [{ count: 1, retired: [1] }, ["node_1", "node_1_data"]],
  [{ hosts: { 1: { disks: { data: "removed" } } } }, ["node_1_data"]],
  [{ hosts: { 1: { disks: { data: { scratch: true } } } } }, ["node_1_data"]],
  [{ hosts: { 1: { protect: false } } }, ["node_1", "node_1_data"]],
])("releases only what %j gives up", (node, released) => {
  expect(guardOf(node)).toEqual({ guarded: ["node_2_data"], released });
});

it("holds only what says protect: true itself once the top says false", () => {
  expect(guardOf({}, { protect: false }).guarded).toEqual([]);
  expect(guardOf({ hosts: { 2: { protect: true } } }, { protect: false })).toEqual({
    guarded: ["node_2_data"],
    released: ["node_1", "node_1_data"],
  });
});

it("has one witness for a server and its boot volume, whether or not they are guarded", () => {
  for (const stateful of [true, false]) {
    const witnesses = Object.entries<any>(stackOf({ count: 1, stateful }).resource.terraform_data).filter(([name]) =>
      /^guards_node_1_(?!data)/.test(name),
    );
    const replace_triggered_by = [
      "openstack_compute_instance_v2.node_1.id",
      "openstack_blockstorage_volume_v3.node_1_boot_volume.id",
    ];
    expect(witnesses).toMatchObject([
      [
        expect.stringContaining("set_stateful_false"),
        { lifecycle: { prevent_destroy: stateful, replace_triggered_by } },
      ],
    ]);
  }
});

it("refuses a replacement through a witness, except of an adopted disk, which may hold data before it has one", () => {
  const id = "0a1b2c3d-0000-4000-8000-00000000000";
  const adopted = { adopt: { id: `${id}1`, disks: { data: `${id}2` } }, openstack: { adopt: { bootVolume: "none" } } };
  const { resource } = synth(
    lab({ pools: { node: { count: 2, disks: { data: { sizeGiB: 5 } }, hosts: { 2: adopted } } } }),
  );
  const volumes = resource.openstack_blockstorage_volume_v3;

  expect(resource.terraform_data.guards_node_1_data__to_replace_it_set_protect_false.lifecycle).toEqual({
    prevent_destroy: true,
    replace_triggered_by: ["openstack_blockstorage_volume_v3.node_1_data.id"],
  });
  expect(volumes.node_1_data.lifecycle.prevent_destroy).toBe(false);
  expect(volumes.node_2_data.lifecycle.prevent_destroy).toBe(true);
});
