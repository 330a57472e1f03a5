import { diffClusters } from "../../../model/diff";
import type { FileSettings } from "../../../rig/environment-file";
import { applyEdit, destroyedBy, diskIds, expectCleanDestroy, useRig, withEdit } from "../support/rig";
import { base } from "./base";

type Edit = (file: FileSettings) => void;

describe("the guard", () => {
  const disks = { data: { sizeGiB: 10 } };
  const rig = useRig("lab", {
    ...base,
    profile: "ansible",
    readiness: false,
    pools: {
      web: { count: 3, disks },
      db: { count: 2, protect: true, disks },
      cache: { count: 2, disks, hosts: { 2: { protect: true } } },
    },
  });

  /** Terraform refuses the edit in these words, and `muster diff` foresees it. */
  async function expectRefusal(edit: Edit, words: RegExp) {
    const before = rig().file.cluster();
    await withEdit(rig(), edit, async () => {
      const { exitCode, output } = await rig().terraform.attempt("plan");
      expect(output).toContain("Instance cannot be destroyed");
      expect(output).toMatch(words);
      expect(exitCode).toBe(1);
      expect(diffClusters(before, rig().file.cluster()).refused).toBe(true);
    });
  }
  const byName = /said_protect_true__\w+retired/;

  it("holds a pool that says protect: true in the deploy that says false at the top", async () => {
    await rig().apply();
    await expectRefusal((file) => ((file.protect = false), (file.pools.db.count = 0)), byName);
  });

  it("lets that same deploy shrink a pool that never said so", async () => {
    await applyEdit(rig(), (file) => ((file.protect = false), (file.pools.web.count = 1)));
    expect(await diskIds(rig())).toHaveLength(5);
  });

  it.each<[string, Edit]>([
    ["its count goes to 0", ({ pools }) => (pools.db.count = 0)],
    ["its pool is removed", ({ pools }) => delete pools.db],
    ["its protect line goes together with a host", ({ pools }) => (pools.db = { count: 1, disks })],
    ["its disk is no longer listed", ({ pools }) => delete pools.db.disks],
    ["the host that said so goes together with its settings", ({ pools }) => (pools.cache = { count: 1, disks })],
  ])("holds what said protect: true when %s", (_, edit) => expectRefusal(edit, byName));

  it("lets it go when it is retired", async () => {
    const plan = await applyEdit(rig(), ({ pools }) => Object.assign(pools.db, { count: 1, retired: [2] }));
    expect(destroyedBy(plan)).toContain("delete openstack_blockstorage_volume_v3.db_2_data");
  });

  it("covers a replacement in the very deploy that puts protection back", () =>
    expectRefusal(
      (file) => Object.assign(file, { protect: true, openstack: { ...base.openstack, region: "RegionTwo" } }),
      /guards_web_1_data__/,
    ));

  it("covers a deletion in the very deploy that puts protection back", () =>
    expectRefusal((file) => ((file.protect = true), delete file.pools.web), /guards_data__\w+\["web_1_data"\]/));

  it("covers a rebuild in the very deploy that first calls the host stateful", () =>
    expectRefusal(
      ({ pools }) => (pools.db.hosts = { 1: { stateful: true, generation: 1 } }),
      /guards_db_1__to_replace_it_set_stateful_false/,
    ));

  it("holds a stateful host's boot volume after its server was deleted from outside", async () => {
    await applyEdit(rig(), ({ pools }) => (pools.db.stateful = true));
    await rig().standIn.deleteMachine((await rig().machine("db_1")).id);
    await expectRefusal(({ pools }) => (pools.db.hosts = { 1: { generation: 1 } }), /guards_db_1__/);
  });

  it("refuses a destroy until the lines that say protect: true are gone", async () => {
    expect((await rig().terraform.attempt("plan", "-destroy")).output).toContain("Instance cannot be destroyed");
    await expectCleanDestroy(rig());
  });
});

describe("a cluster deployed with protect: false at the top", () => {
  const rig = useRig("lab", {
    ...base,
    profile: "ansible",
    readiness: false,
    protect: false,
    pools: { web: { stateful: true }, db: { protect: true, disks: { data: { sizeGiB: 10 } } } },
  });
  beforeAll(() => rig().apply());

  it.each<[string, Edit]>([
    ["keeps the disk of its only protected pool when that pool is emptied", ({ pools }) => (pools.db.count = 0)],
    [
      "keeps a stateful host from a rebuild in the deploy that protects it",
      ({ pools }) => Object.assign(pools.web, { protect: true, hosts: { 1: { generation: 1 } } }),
    ],
  ])("%s", async (_, edit) => {
    const { exitCode, output } = await withEdit(rig(), edit, () => rig().terraform.attempt("plan"));
    expect({ exitCode, output }).toEqual({ exitCode: 1, output: expect.stringContaining("cannot be destroyed") });
  });
});
