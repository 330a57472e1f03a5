import { cp, mkdir, mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { readdirSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type ProviderName, providerVersions } from "../../constructs/provider-versions";
import { cacheDirectory, programsDirectory, projectRoot, providerPath, providersDirectory } from "../cache";
import { attempt, run } from "../process";

/** One way to get a part of the rig. */
export interface Source {
  /** What was asked for. The part is installed again when this changes. */
  readonly recipe: unknown;
  install(partName: string): Promise<void>;
  /** For a part that lives outside the cache, and so can vanish while the cache stays. */
  isPresent?(): Promise<boolean>;
  /** Installed only when it is asked for by name. */
  readonly optional?: boolean;
}

/** A conda-forge environment. Only `programs` reach the rig's PATH, so its Python and OpenSSL shadow nothing. */
export function conda(packages: readonly string[], programs: readonly string[]): Source {
  return {
    recipe: { packages, programs },
    async install(partName) {
      const prefix = join(cacheDirectory, "conda", partName);
      const channel = ["--override-channels", "--channel", "conda-forge"];
      await run("micromamba", ["create", "--yes", "--quiet", "--prefix", prefix, ...channel, ...packages]);
      for (const program of programs) await link(join(prefix, "bin", program), join(programsDirectory, program));
    },
  };
}

/** Debian packages, with their services neither started nor enabled. */
export function debian(packages: readonly string[]): Source {
  async function isPresent(): Promise<boolean> {
    const { stdout } = await attempt("dpkg-query", ["--show", "--showformat=${db:Status-Status}\n", ...packages]);
    return stdout === "installed\n".repeat(packages.length);
  }
  return {
    recipe: packages,
    isPresent,
    async install() {
      if (await isPresent()) return;
      const noServices = join(cacheDirectory, "no-services");
      await mkdir(noServices, { recursive: true });
      for (const starter of ["invoke-rc.d", "update-rc.d", "deb-systemd-invoke", "deb-systemd-helper"]) {
        await link("/bin/true", join(noServices, starter));
      }
      // One unreachable third-party list fails the update, yet leaves Debian's own lists usable.
      await runAsRoot(["sh", "-c", "apt-get update || true"]);
      await runAsRoot([
        "env",
        ..."DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends".split(" "),
        ...["-o", `DPkg::Path=${noServices}:/usr/sbin:/usr/bin:/sbin:/bin`, "-o", "DPkg::Lock::Timeout=600"],
        ...packages,
      ]);
    },
  };
}

/** A program from a published Go package, given as path@version. */
export function goInstall(packageAtVersion: string, into: string = programsDirectory): Source {
  return {
    recipe: packageAtVersion,
    async install() {
      await run("go", ["install", packageAtVersion], { cwd: cacheDirectory, env: { GOBIN: into } });
    },
  };
}

/** A provider that its makers publish as a Go module. */
export function goProvider(provider: ProviderName, module: string): Source {
  return goInstall(`${module}@v${providerVersions[provider].version}`, providerPath(providersDirectory, provider));
}

/** Providers from wherever the user's own Terraform gets them, which is normally the public registry. */
export function terraformRegistry(providers: readonly ProviderName[]): Source {
  const required = Object.fromEntries(providers.map((name) => [name, providerVersions[name]]));
  return {
    recipe: required,
    optional: true,
    async install() {
      const cwd = await mkdtemp(join(tmpdir(), "muster-providers-"));
      try {
        await writeFile(join(cwd, "main.tf.json"), JSON.stringify({ terraform: { required_providers: required } }));
        await run(join(programsDirectory, "terraform"), ["init", "-input=false"], { cwd });
        await cp(join(cwd, ".terraform", "providers"), providersDirectory, { recursive: true, dereference: true });
      } finally {
        await rm(cwd, { recursive: true });
      }
    },
  };
}

/** A program, named as its part, from a Go module in this folder of the project. */
export function goBuild(folder: string): Source {
  const cwd = join(projectRoot, folder);
  return {
    recipe: readdirSync(cwd).map((file) => readFileSync(join(cwd, file), "utf8")),
    async install(partName) {
      await run("go", ["build", "-buildvcs=false", "-o", join(programsDirectory, partName), "."], { cwd });
    },
  };
}

export async function runAsRoot([command, ...args]: readonly [string, ...string[]]): Promise<void> {
  await (process.getuid?.() === 0 ? run(command, args) : run("sudo", [command, ...args]));
}

async function link(target: string, path: string): Promise<void> {
  await rm(path, { force: true });
  await symlink(target, path);
}
