// The part of Ignition that Muster relies on: merged configs, their hashes, and files.
import { createHash } from "node:crypto";
import { isIP } from "node:net";
import { call } from "./http";
import type { World } from "./world";

interface Resource {
  readonly source: string;
  readonly verification?: { readonly hash: string };
}

export interface IgnitionConfig {
  readonly ignition: {
    readonly config?: { readonly merge?: readonly Resource[] };
    readonly security?: { readonly tls: { readonly certificateAuthorities: readonly Resource[] } };
  };
  readonly passwd?: { readonly users: readonly { readonly sshAuthorizedKeys: readonly string[] }[] };
  readonly storage?: { readonly files: readonly { readonly path: string; readonly contents: Resource }[] };
}

async function decode({ source }: Resource): Promise<string> {
  return (await fetch(source)).text();
}

export async function fileIn(configs: readonly IgnitionConfig[], path: string): Promise<string | undefined> {
  const file = configs.flatMap(({ storage }) => storage?.files ?? []).find((each) => each.path === path);
  return file && decode(file.contents);
}

async function retrieve(world: World, address: string, resource: Resource, ca: string[]): Promise<string> {
  if (resource.source.startsWith("data:")) return decode(resource);
  const url = new URL(resource.source);
  const name = url.hostname;
  if (!isIP(name)) url.hostname = (await world.bind.resolver.resolve4(name))[0] ?? "";
  return call(url.href, { localAddress: address, servername: isIP(name) ? undefined : name, ca });
}

/** A config and all that it merges, fetched from the machine's own address. */
export async function resolveConfigs(world: World, address: string, text: string): Promise<IgnitionConfig[]> {
  const config = JSON.parse(text) as IgnitionConfig;
  const ca = await Promise.all((config.ignition.security?.tls.certificateAuthorities ?? []).map(decode));
  const configs = [config];
  for (const resource of config.ignition.config?.merge ?? []) {
    const merged = await retrieve(world, address, resource, ca);
    const hash = `sha512-${createHash("sha512").update(merged).digest("hex")}`;
    if ((resource.verification?.hash ?? hash) !== hash) throw new Error(`${resource.source} has another hash.`);
    configs.push(...(await resolveConfigs(world, address, merged)));
  }
  return configs;
}
