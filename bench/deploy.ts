import { cpSync } from "node:fs";
import { join } from "node:path";
import { parallelismOf } from "../model/parallelism";
import { projectRoot } from "../rig/cache";
import { Rig } from "../rig/rig";
import { fleet } from "./inputs";
import { sideBySide, timed, type Sample } from "./measure";
import { printRow, timesAsFast, within } from "./table";

const bootSeconds = 20;
/** No cloud makes a volume or a server at once. This is long enough for the provider to poll a second time. */
const createSeconds = 2;

/** Each measurement gets an empty stand-in, and counts only if it ends with that many machines. */
async function onRig<T>(hosts: number, work: (rig: Rig) => Promise<T>): Promise<T> {
  const rig = await Rig.start("fleet", fleet("openstack", hosts), { hosts: "light" });
  try {
    const result = await work(rig);
    const made = (await rig.standIn.machines()).length;
    if (made < hosts) throw new Error(`The deploy made ${made} of ${hosts} machines.`);
    return result;
  } finally {
    await rig.stop();
  }
}

function npmRunDeploy(rig: Rig): Promise<Sample> {
  return timed(["npm", "run", "deploy", "--", rig.name, ...rig.cdktfFlags()], { cwd: projectRoot, env: rig.env });
}

function conventional(rig: Rig, isTuned: boolean): Promise<Sample> {
  const cwd = join(rig.directory, "conventional");
  cpSync(join(__dirname, "conventional"), cwd, { recursive: true });
  const cluster = rig.file.cluster();
  const flags = `-auto-approve -var hosts=${cluster.hosts.length}${isTuned ? ` -parallelism=${parallelismOf(cluster)}` : ""}`;
  return timed(["sh", "-c", `terraform init && terraform apply ${flags}`], { cwd, env: rig.env });
}

export async function timeToReady(rounds: number): Promise<void> {
  const booting = (hosts: number, deploy: (rig: Rig) => Promise<Sample>) => (): Promise<Sample> =>
    onRig(hosts, (rig) => {
      Object.assign(rig.faults, { bootDelaySeconds: bootSeconds, createSeconds });
      return deploy(rig);
    });
  const { fifty, usual, tuned, one } = await sideBySide(rounds, {
    fifty: booting(50, npmRunDeploy),
    usual: booting(50, (rig) => conventional(rig, false)),
    tuned: booting(50, (rig) => conventional(rig, true)),
    one: booting(1, npmRunDeploy),
  });
  printRow(
    "50 hosts from `npm run deploy` to ready",
    fifty,
    "a conventional module, with Terraform's defaults",
    usual,
    timesAsFast(2),
  );
  printRow("The same", fifty, "that module at equal parallelism", tuned);
  printRow("The same", fifty, "one host", one, within(1.5));
}

export async function dayTwo(rounds: number): Promise<void> {
  // One rig at a time fits in a namespace, so the two sizes run one after the other.
  const measure = (hosts: number): Promise<Record<"plan" | "add" | "files", Sample>> =>
    onRig(hosts, async (rig) => {
      await rig.apply();
      const options = { cwd: projectRoot, env: rig.env };
      const output = join(rig.directory, "cdktf.out");
      const parallelism = String(parallelismOf(rig.file.cluster()));
      return sideBySide(rounds, {
        plan: () =>
          timed(
            [
              "npx",
              "cdktf",
              "diff",
              rig.name,
              "--skip-provider-lock",
              "--output",
              output,
              "--terraform-parallelism",
              parallelism,
            ],
            options,
          ),
        add: () => {
          rig.edit(({ pools }) => pools.node.count++);
          return npmRunDeploy(rig);
        },
        files: () =>
          timed(["node", "dist/muster.js", "files", rig.name], {
            ...options,
            env: { ...rig.env, CDKTF_OUTDIR: output },
          }),
      });
    });
  const [small, large] = [await measure(50), await measure(500)];
  printRow("`cdktf diff` with no change, 500 hosts", large.plan, "50 hosts", small.plan, within(10));
  printRow("`npm run deploy` adding one host to 500", large.add, "to 50", small.add, within(10));
  printRow("`muster files`, 500 hosts", large.files, "50 hosts", small.files);
}
