import { availableParallelism } from "node:os";
import { relative } from "node:path";
import { projectRoot } from "../cache";
import { runCommand } from "../command";
import { run } from "../process";
import { runSealed } from "../seal";

const jest = require.resolve("jest/bin/jest");
const jobs = Number(process.env.MUSTER_RIG_JOBS ?? availableParallelism());

// Each test file gets a namespace of its own, because every rig's hosts answer on port 22.
runCommand(async ([project = "e2e", ...args]) => {
  const jestArgs = [jest, ...args, "--selectProjects", project];
  const listed = await run(process.execPath, [...jestArgs, "--listTests", "--json"], { cwd: projectRoot });
  const waiting = (JSON.parse(listed) as string[]).sort();
  if (waiting.length === 0) throw new Error(`No ${project} test file matches: ${args.join(" ")}`);
  const total = waiting.length;
  const live = total === 1 || jobs === 1;
  const failed: string[] = [];

  async function runWaitingFiles(): Promise<void> {
    for (let file = waiting.shift(); file; file = waiting.shift()) {
      const { exitCode, output } = await runSealed(
        [process.execPath, ...jestArgs, "--runInBand", "--verbose", "--forceExit"],
        {
          cwd: projectRoot,
          // Terraform and its providers start often, and spend a third of a start collecting garbage.
          env: { MUSTER_RIG_TEST_FILE: file, GOGC: "400" },
          echo: live,
        },
      );
      if (!live) console.log(output);
      if (exitCode !== 0) failed.push(relative(projectRoot, file));
    }
  }
  await Promise.all(Array.from({ length: jobs }, runWaitingFiles));

  console.log(`${total - failed.length} of ${total} test files passed.`);
  for (const file of failed) console.log(`Failed: ${file}`);
  return failed.length > 0 ? 1 : 0;
});
