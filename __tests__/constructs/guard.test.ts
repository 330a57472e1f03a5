import { lab, synth } from "../support/clusters";

function guardOf(node: object, top: object = {}) {
  const json = synth(lab(top, { pools: { node: { count: 2, disks: { data: { sizeGiB: 5 } } } } }, { pools: { node } }));
  const [, guard] = Object.entries<any>(json.resource.terraform_data).find(([name]) =>
    name.startsWith("guards_data_"),
  )!;
  const keysIn = (value: unknown) => JSON.stringify(value).match(/node_\w+/g) ?? [];
  return {
    enforced: guard.lifecycle.prevent_destroy,
    guarded: keysIn(guard.for_each),
    released: keysIn((json.moved ?? []).map(({ from }: any) => from)),
  };
}

it("guards each data disk and each stateful host", () => {
  expect(guardOf({ hosts: { 2: { stateful: true } } })).toEqual({
    enforced: true,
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
  expect(guardOf(node)).toEqual({ enforced: true, guarded: ["node_2_data"], released });
});

it("is lifted by protect: false at the top", () => {
  expect(guardOf({}, { protect: false })).toEqual({ enforced: false, guarded: [], released: [] });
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
