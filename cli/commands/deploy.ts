import { spawnSync } from "node:child_process";
import { parallelismOf } from "../../model/parallelism";
import { loadCluster } from "../../profiles/environments";
import { UsageError } from "../usage";

export function run([name, ...options]: string[]): number {
  if (name === undefined || name.startsWith("-")) throw new UsageError("Name the environment first.");
  const cluster = loadCluster(name);
  const parallelism = String(parallelismOf(cluster));
  const isRemote = cluster.settings.backend.type === "cloud";
  if (isRemote)
    console.error(`A remote run takes its parallelism from the workspace: set TFE_PARALLELISM=${parallelism} there.`);
  const isChosen = isRemote || options.some((option) => option.startsWith("--terraform-parallelism"));
  const cdktf = require.resolve("cdktf-cli/bundle/bin/cdktf", { paths: [process.cwd(), __dirname] });
  const args = [
    cdktf,
    "deploy",
    cluster.name,
    ...(isChosen ? [] : ["--terraform-parallelism", parallelism]),
    ...options,
  ];
  // Ctrl-C reaches cdktf too. Staying lets Terraform save its state before the prompt comes back.
  process.on("SIGINT", () => undefined);
  const status = spawnSync(process.execPath, args, { stdio: "inherit" }).status ?? 1;
  // cdktf's terminal library drops what it has not read when Terraform exits, and a refusal comes last.
  if (status !== 0) console.error(`If no cause is shown above, "npx cdktf diff ${cluster.name}" shows it.`);
  return status;
}
