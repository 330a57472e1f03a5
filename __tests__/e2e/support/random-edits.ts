import fc from "fast-check";
import type { Cluster } from "../../../model/cluster";
import type { FileSettings } from "../../../rig/environment-file";
import { expectDiffAgreesWithPlan, type PlanReading } from "./agreement";
import { describeOn, diskIds, hostsIn, useRig } from "./rig";

export interface RandomEditsTest extends PlanReading {
  /** A file without `profile` and `pools`, whose hosts are single machines. */
  base: FileSettings;
  otherImage: string;
}

interface Edit {
  /** The hosts that the edit names. */
  names: string[];
  /** How many guarded disks it gives up in words. */
  givesUp?: number;
}

const data = { sizeGiB: 10, mount: "/srv/data" };

function editsOf(file: FileSettings, cluster: Cluster, pick: number, otherImage: string): Record<string, () => Edit> {
  const host = cluster.hosts[pick % cluster.hosts.length]!;
  const pool = file.pools[host.pool.name];
  const own = () => ((pool.hosts ??= {})[host.number] ??= {});
  const last = host.pool.hosts.at(-1)!;
  const next = `${host.pool.name}_${Math.max(last.number, ...host.pool.settings.retired) + 1}`;
  const forget = (number: number) => pool.hosts && (pool.hosts[number] = undefined);
  return {
    grow: () => (pool.count++, { names: [next] }),
    retire: () => {
      pool.retired = [...(pool.retired ?? []), host.number];
      // The last host of a pool gives way to a new one, so that every pool stays alive.
      if (pool.count > 1) pool.count--;
      return { names: [host.id, next], givesUp: host.disks.length };
    },
    lowerCount: () => (pool.count--, forget(last.number), { names: [last.id] }),
    renamePool: () => (
      (file.pools[`${host.pool.name}x`] = pool),
      (file.pools[host.pool.name] = undefined),
      { names: [] }
    ),
    rebuild: () => ((own().generation = host.settings.generation + 1), { names: [host.id] }),
    growDisk: () => (
      ((own().disks ??= {}).data = { sizeGiB: host.disks[0]!.settings.sizeGiB + 1 }),
      { names: [host.id] }
    ),
    addOrRemoveDisk: () => {
      const has = host.disks.length > 1;
      (own().disks ??= {}).logs = has ? "removed" : { sizeGiB: 10, mount: "/srv/logs" };
      return { names: [host.id], givesUp: has ? 1 : 0 };
    },
    tagHost: () => ((own().tags = { pick: `n${pick}` }), { names: [host.id] }),
    newImage: () => ((file.image = otherImage), { names: [] }),
    newFirstBoot: () => ((file.cloudInit = { runcmd: [`echo ${pick}`] }), { names: [] }),
    reorderPools: () => ((file.pools = Object.fromEntries(Object.entries(file.pools).reverse())), { names: [] }),
  };
}

/** Applies a seeded sequence of edits for real. One that the guard refuses is undone. */
export function randomEditsTest({ base, otherImage, ...reading }: RandomEditsTest) {
  describeOn(base.platform, `a random sequence of edits on ${base.platform}`, () => {
    const rig = useRig("lab", {
      ...base,
      profile: "ansible",
      disks: { data },
      pools: { db: { count: 3 }, web: { count: 2 } },
    });
    const kinds = [
      "grow",
      "retire",
      "lowerCount",
      "renamePool",
      "rebuild",
      "growDisk",
      "addOrRemoveDisk",
      "tagHost",
      "newImage",
      "newFirstBoot",
      "reorderPools",
    ];
    const seed = base.platform.length * 1000 + base.platform.charCodeAt(0);
    // Every kind comes up once in a random order, and then some more.
    const order = [
      ...fc.sample(fc.shuffledSubarray(kinds, { minLength: kinds.length }), { seed, numRuns: 1 })[0]!,
      ...fc.sample(fc.constantFrom(...kinds), { seed, numRuns: 7 }),
    ];
    const picks = fc.sample(fc.nat(999), { seed, numRuns: order.length });

    it("deploys", async () => {
      await rig().apply();
      expect(await diskIds(rig())).toHaveLength(5);
    });

    it.each(order.map((kind, index) => [kind, picks[index]!] as const))(
      "plans only the named hosts and keeps the disks: %s (%i)",
      async (kind, pick) => {
        const [file, cluster, disks] = [rig().file.read(), rig().file.cluster(), await diskIds(rig())];
        let edit!: Edit;
        rig().edit((settings) => (edit = editsOf(settings, cluster, pick, otherImage)[kind]!()));
        const plan = await expectDiffAgreesWithPlan(rig(), cluster, reading);
        if (plan) {
          expect(hostsIn(plan).filter((id) => !edit.names.includes(id))).toEqual([]);
          await rig().terraform.run("apply", "plan");
        } else {
          rig().file.write(file);
          rig().synth();
        }
        const left = await diskIds(rig());
        expect(disks.filter((id) => !left.includes(id))).toHaveLength(edit.givesUp ?? 0);
        expect(plan === undefined).toBe(kind === "lowerCount" || kind === "renamePool");
      },
    );
  });
}
