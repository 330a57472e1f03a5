import { bases } from "../e2e/support/matrix";
import { base as loneVms } from "../e2e/azure/base";
import { synth } from "../support/clusters";

// Words that Muster's own logical ids and constructs are made of.
const diskNames =
  "address boot config firewall adopted generation interface place port ready rerun root swap zone".split(" ");
const poolNames = "cluster disks existing file firewall image login network pool rule steps subnet template".split(" ");

function resourceCount(base: object, pools: string[], disks: string[]) {
  const sized = Object.fromEntries(disks.map((name) => [name, { sizeGiB: 10 }]));
  const file = {
    ...base,
    profile: "ansible",
    rerunSteps: 1,
    disks: sized,
    pools: Object.fromEntries(pools.map((name) => [name, {}])),
  };
  return Object.values<object>(synth(file).resource).flatMap(Object.keys).length;
}

it.each([...bases, loneVms])("lets no pool or disk take the id of something else (%#)", (base) => {
  const plainPools = poolNames.map((_, index) => `plain${index}`);
  expect(resourceCount(base, poolNames, ["data"])).toBe(resourceCount(base, plainPools, ["data"]));
  const usual = resourceCount(base, ["node"], ["data"]);
  expect(diskNames.filter((name) => resourceCount(base, ["node"], [name]) !== usual)).toEqual([]);
});
