import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { projectRoot } from "../rig/cache";
import type { FileSettings } from "../rig/environment-file";
import { dataDisk, environments, example, examples, fleet } from "./inputs";
import { sideBySide, timed, type Sample } from "./measure";
import { printRow, within, type Target } from "./table";

function muster(...args: string[]): () => Promise<Sample> {
  return () => timed(["node", join(projectRoot, "dist/muster.js"), ...args]);
}

const bareNode = (): Promise<Sample> => timed(["node", "-e", "0"]);

/** `check`, `show` and `diff` on one file; the diff is against the file with a new tag. */
async function readers(
  rounds: number,
  name: string,
  file: FileSettings,
): Promise<Record<"check" | "show" | "diff" | "floor", Sample>> {
  const [old = "", now = ""] = [file, { ...file, tags: { ...file.tags, added: "later" } }].map((version) =>
    join(environments({ [name]: version }).MUSTER_ENVIRONMENTS, `${name}.yaml`),
  );
  return sideBySide(rounds, {
    check: muster("check", old),
    show: muster("show", old),
    diff: muster("diff", old, now),
    floor: bareNode,
  });
}

function printReaders(subject: string, results: Awaited<ReturnType<typeof readers>>[], target?: Target): void {
  for (const command of ["check", "show", "diff"] as const) {
    const [worst] = results.toSorted(
      (a, b) => b[command].seconds / b.floor.seconds - a[command].seconds / a.floor.seconds,
    );
    if (worst) printRow(`\`muster ${command}\`, ${subject}`, worst[command], "`node -e 0`", worst.floor, target);
  }
}

export async function commands(rounds: number): Promise<void> {
  const small = [];
  for (const name of examples) small.push(await readers(rounds * 3, name, example(name)));
  printReaders("the slowest example", small, within(3));

  const hosts = Object.fromEntries(
    Array.from({ length: 5000 }, (_, index) => [index + 1, { tags: { rack: `r${index % 40}` } }]),
  );
  printReaders("5,000 hosts, each with a setting of its own", [
    await readers(rounds, "fleet", fleet("openstack", 5000, { ...dataDisk, hosts })),
  ]);

  const scratch = environments({}).MUSTER_ENVIRONMENTS;
  const tfvars = (name: string, extraLines: number): string => {
    const extra = Array.from({ length: extraLines }, (_, index) => `other_${index} = "value"\n`).join("");
    writeFileSync(join(scratch, name), `k8s_masters = 3\nk8s_nodes = 5\nnetwork_name = "net"\n${extra}`);
    return join(scratch, name);
  };
  let projects = 0;
  const { floor, ...others } = await sideBySide(rounds, {
    "`muster convert kubernetes`, 3 lines": muster("convert", "kubernetes", tfvars("small.tfvars", 0)),
    "`muster convert kubernetes`, 5,000 lines": muster("convert", "kubernetes", tfvars("large.tfvars", 5000)),
    "`muster init`": () => muster("init", join(scratch, `project-${projects++}`), "--example", "linode-nomad")(),
    floor: bareNode,
  });
  for (const [work, sample] of Object.entries(others)) printRow(work, sample, "`node -e 0`", floor);
}
