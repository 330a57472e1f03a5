import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { type ProviderName, providerVersions } from "../constructs/provider-versions";

export const projectRoot = resolve(__dirname, "..");

/** Where `npm run rig:install` puts the rig's parts. */
export const cacheDirectory = resolve(process.env.MUSTER_RIG_CACHE || join(homedir(), ".cache", "muster-rig"));
export const programsDirectory = join(cacheDirectory, "bin");
export const providersDirectory = join(cacheDirectory, "providers");
export const guestDirectory = join(cacheDirectory, "guest");

export const userMirror = process.env.MUSTER_RIG_PROVIDERS ? resolve(process.env.MUSTER_RIG_PROVIDERS) : undefined;

/** Terraform filesystem mirrors, in the unpacked layout. */
export const providerMirrors: readonly string[] = [
  join(cacheDirectory, "conda", "terraform", "plugins"),
  providersDirectory,
  ...(userMirror ? [userMirror] : []),
].filter((mirror) => existsSync(mirror));

/** Where a mirror keeps the pinned version of a provider. */
export function providerPath(mirror: string, provider: ProviderName): string {
  const { source, version } = providerVersions[provider];
  const architecture = process.arch === "x64" ? "amd64" : process.arch;
  return join(mirror, "registry.terraform.io", source, version, `linux_${architecture}`);
}

/** No package holds these two, so they alone may be absent from an installed rig. */
export const unpackagedProviders = ["linode", "vsphere"] as const;

/** Why a platform cannot run on this rig, if it cannot. */
export function missingProvider(platform: string): string | undefined {
  const provider = unpackagedProviders.find((name) => name === platform);
  if (!provider || providerMirrors.some((mirror) => existsSync(providerPath(mirror, provider)))) return undefined;
  const { version } = providerVersions[provider];
  return `the ${provider} provider ${version} is missing. Run "npm run rig:install -- registry-providers", or set MUSTER_RIG_PROVIDERS`;
}
