import { projectRoot } from "../rig/cache";
import { run } from "../rig/process";
import { dataDisk, environments, example, examples, fleet, platforms } from "./inputs";
import { sideBySide, timed, type Sample } from "./measure";
import { printRow, timesAsFast, within, type Target } from "./table";

const app = ["node", "dist/main.js"];

function inProject(command: readonly string[], env: Record<string, string> = {}): () => Promise<Sample> {
  return () => timed(command, { cwd: projectRoot, env });
}

export async function synthExamples(rounds: number): Promise<void> {
  const all = environments(Object.fromEntries(examples.map((name) => [name, example(name)])));
  const five = await sideBySide(rounds, {
    bundled: inProject(app, all),
    tsNode: inProject(["npx", "ts-node", "main.ts"], all),
    start: inProject(["npm", "start"], all),
    cdktf: inProject(["npx", "cdktf", "synth", "--output", all.CDKTF_OUTDIR], all),
  });
  printRow("Synthesize the five examples", five.bundled, "`npx ts-node main.ts`", five.tsNode, timesAsFast(5));
  printRow("The same, by `npm start`", five.start, "the app alone", five.bundled);
  printRow("The same, by `npx cdktf synth`", five.cdktf, "the app alone", five.bundled);
  for (const name of examples) {
    const { one, floor } = await sideBySide(rounds * 3, {
      one: inProject(app, environments({ [name]: example(name) })),
      floor: inProject(["node", "-e", 'require("cdktf")']),
    });
    printRow(`Synthesize ${name}`, one, "`node -e 'require(\"cdktf\")'`", floor, within(2.5));
  }
}

const linearAndSmall: Target = {
  text: "within 10x, 5 s and 500 MB",
  holds: (work, baseline) => within(10).holds(work, baseline) && work.seconds < 5 && work.megabytes < 500,
};

export async function synthFleets(rounds: number): Promise<void> {
  for (const platform of platforms) {
    const [small, large] = [100, 1000].map((count) => environments({ fleet: fleet(platform, count, dataDisk) }));
    // The app leaves a broken file out and exits 0, which would make a fine time.
    await run("node", ["dist/muster.js", "check"], { cwd: projectRoot, env: large });
    const { hundred, thousand } = await sideBySide(rounds, {
      hundred: inProject(app, small),
      thousand: inProject(app, large),
    });
    printRow(`Synthesize 1,000 hosts with a disk each, ${platform}`, thousand, "100 hosts", hundred, linearAndSmall);
  }
}
