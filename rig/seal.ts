import { existsSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { dirname, join } from "node:path";
import { cacheDirectory, programsDirectory, projectRoot, providerMirrors, userMirror } from "./cache";
import { withCgroup } from "./cgroups";
import { attached, attempt, type Result, type RunOptions } from "./process";

/** Exists only inside the namespace. */
export const sealedHome = "/run/muster-rig/home";

/** The only variables of the caller's that get in. */
const passedOn = ["MUSTER_RIG_HOSTS", "MUSTER_RIG_BOOT_SECONDS", "MUSTER_RIG_SEED", "MUSTER_RIG_EDITS"];

const sealedEnvironment = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => passedOn.includes(name))),
  PATH: [
    programsDirectory,
    join(projectRoot, "node_modules", ".bin"),
    dirname(process.execPath),
    "/usr/sbin:/usr/bin:/sbin:/bin",
  ].join(":"),
  HOME: sealedHome,
  TMPDIR: "/run/muster-rig/tmp",
  LANG: "C.UTF-8",
  MUSTER_RIG_CACHE: cacheDirectory,
  MUSTER_RIG_PROVIDERS: userMirror ?? "",
  TF_CLI_CONFIG_FILE: join(sealedHome, ".terraformrc"),
  MUSTER_RIG_TERRAFORMRC: installingFrom(providerMirrors),
  CHECKPOINT_DISABLE: "1",
  DISABLE_VERSION_CHECK: "1",
  AWS_EC2_METADATA_DISABLED: "true",
  ARM_USE_MSI: "false",
  ARM_USE_CLI: "false",
};

/** Runs a command with no route out, none of the caller's environment, and nothing left running afterwards. */
export function runSealed(command: readonly string[], options: RunOptions = {}): Promise<Result> {
  return seal(attempt, command, options);
}

/** The same, on this process's own terminal. Returns the exit code. */
export function attachSealed(command: readonly string[]): Promise<number> {
  return seal(attached, command, { env: { TERM: process.env.TERM ?? "dumb" } });
}

async function seal<Outcome>(
  launch: (command: string, args: readonly string[], options: RunOptions) => Promise<Outcome>,
  command: readonly string[],
  options: RunOptions,
): Promise<Outcome> {
  if (!existsSync(join(programsDirectory, "terraform"))) {
    throw new Error(`The rig is not installed in ${cacheDirectory}. Run: npm run rig:install`);
  }
  const becomeRoot = process.getuid?.() === 0 ? [] : ["--map-auto", "--map-root-user"];
  return withCgroup((cgroup) => {
    const env = { ...sealedEnvironment, MUSTER_RIG_CGROUP: cgroup, ...options.env };
    const variables = Object.entries(env).map((pair) => pair.join("="));
    const args = [
      ...["--pdeathsig", "KILL", "unshare", ...becomeRoot, "--net", "--mount-proc", "--pid", "--kill-child"],
      ...["env", "--ignore-environment", ...variables, "sh", join(__dirname, "seal.sh"), ...command],
    ];
    return launch("setpriv", args, options);
  });
}

export function isSealed(): boolean {
  return process.env.HOME === sealedHome && Object.keys(networkInterfaces()).join() === "lo";
}

export function assertSealed(): void {
  if (isSealed()) return;
  throw new Error("The rig starts only in its sealed namespace. Use npm run rehearse, test:e2e or rig:run.");
}

/** A CLI configuration that takes providers from these mirrors only. */
export function installingFrom(mirrors: readonly string[]): string {
  const blocks = mirrors.map((path) => `  filesystem_mirror { path = ${JSON.stringify(path)} }\n`);
  return `provider_installation {\n${blocks.join("")}}`;
}
