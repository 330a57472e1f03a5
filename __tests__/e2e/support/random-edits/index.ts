import fc from "fast-check";
import type { FileSettings } from "../../../../rig/environment-file";
import type { PlanReading } from "../agreement";
import { describeOn, useRig } from "../rig";
import { Editor } from "./editor";
import { type Alternatives, type Choose, kindsOfEdit } from "./kinds";

export interface RandomEditsTest extends PlanReading, Alternatives {
  /** A file without `profile` and `pools`, whose hosts are single machines. */
  base: FileSettings;
  /** How many kinds of edit to draw, unless MUSTER_RIG_EDITS says. Without it, each kind once. */
  draws?: number;
}

const hangMilliseconds = 10 * 60 * 1000;

function chosenNumber(variable: string): number | undefined {
  const text = process.env[variable];
  if (text && !/^\d+$/.test(text)) throw new Error(`${variable} is "${text}". Write a whole number.`);
  return text ? Number(text) : undefined;
}

/**
 * Deploys a seeded sequence of edits. After each, deployed or not, every file that was written earlier can be read,
 * the operator can log in, only the named hosts were in the plan, and `muster diff` foresaw it.
 */
export function randomEditsTest({ base, otherImage, sizes, draws, ...reading }: RandomEditsTest) {
  const seed = chosenNumber("MUSTER_RIG_SEED") ?? base.platform.length * 1000 + base.platform.charCodeAt(0);

  describeOn(base.platform, `random edits on ${base.platform}, with the seed ${seed}`, () => {
    const rig = useRig("lab", {
      ...base,
      profile: "ansible",
      disks: { data: { sizeGiB: 10, mount: "/srv/data" } },
      steps: ["echo ran >>/var/lib/runs"],
      pools: { db: { count: 1, stateful: true }, web: { count: 1 } },
    });
    let editor: Editor;

    const [numbers] = fc.sample(fc.infiniteStream(fc.noBias(fc.nat())), { seed, numRuns: 1 });
    const choose: Choose = (options) => options[numbers!.next().value % options.length]!;
    const kinds = kindsOfEdit(() => editor, choose, { otherImage, sizes });
    const names = Object.keys(kinds) as (keyof typeof kinds)[];
    const count = chosenNumber("MUSTER_RIG_EDITS") ?? draws ?? names.length;
    // Every kind comes up once before any comes up again.
    const shuffles = fc.shuffledSubarray(names, { minLength: names.length });
    const order = fc.sample(fc.noBias(shuffles), { seed, numRuns: Math.ceil(count / names.length) }).flat();

    beforeAll(() => (editor = new Editor(rig(), reading)).deployFirst());

    it(
      "keeps every file and the operator's login",
      async () => {
        for (const kind of order.slice(0, count)) await kinds[kind]();
      },
      count * hangMilliseconds,
    );
  });
}
