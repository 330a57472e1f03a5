import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { packageRoot } from "../../model/templates";
import { lab } from "../support/clusters";
import { project } from "../support/project";

jest.setTimeout(300_000);
const { jobs } = parse(readFileSync(join(packageRoot, "examples/github-workflow.yml"), "utf8"));
const stepNamed = (name: string) => [...jobs.diff.steps, ...jobs.publish.steps].find((step) => step.name === name);
const identity = stepNamed("Publish").env;
const file = (count: number) => lab({ pools: { node: { count } } });

const runner = project();
const { folder, write, run } = project({
  "environments/lab.yaml": file(2),
  "package.json": JSON.stringify({ scripts: { start: "muster synth" } }),
  "node_modules/.bin/.keep": "",
  ".gitignore": "node_modules\ncdktf.out\n",
});
const shell = (script: string, env = {}) => {
  const { status, stdout, stderr } = run("bash", ["-ec", script], { ...identity, HOME: runner.folder, ...env });
  if (status !== 0) throw new Error(stderr);
  return stdout;
};

beforeAll(() => {
  symlinkSync(join(packageRoot, "dist/muster.js"), join(folder, "node_modules/.bin/muster"));
  shell(`git init -q && git add . && git commit -qm first && git init -q --bare "$HOME/origin"`);
  shell('git remote add origin "$HOME/origin"');
});

it("writes the comment for a change that destroys a host, without failing", () => {
  write("environments/lab.yaml", file(1));
  shell(stepNamed("Compare").run, { BASE: "HEAD", RUNNER_TEMP: runner.folder });
  expect(readFileSync(join(runner.folder, "diff.md"), "utf8")).toMatch(/\|.*deleted/);
});

it("publishes only cdk.tf.json, and builds on what it published before", () => {
  write("cdktf.out/stacks/lab/plan", "not for the branch");
  for (const count of [1, 3]) {
    write("environments/lab.yaml", file(count));
    shell(stepNamed("Publish").run, { GITHUB_SHA: String(count), RUNNER_TEMP: project().folder });
  }
  expect(shell('git -C "$HOME/origin" ls-tree -r --name-only stacks')).toBe("lab/cdk.tf.json\n");
  expect(shell('git -C "$HOME/origin" log --format=%s stacks')).toBe("Synthesize 3\nSynthesize 1\nStart\n");
});
