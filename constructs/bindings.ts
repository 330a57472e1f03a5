import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Cluster } from "../model/cluster";
import { packageRoot } from "../model/templates";

export interface Manifest {
  readonly name: string;
  readonly files: readonly string[];
  readonly peerDependencies: Readonly<Record<string, string>>;
  readonly devDependencies: Readonly<Record<string, string>>;
}

export function readManifest(): Manifest {
  return JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8")) as Manifest;
}

/** The prebuilt bindings that are too large to install for everyone, by the platform or profile that needs them. */
const optionalBindings: Readonly<Record<string, string>> = {
  aws: "@cdktf/provider-aws",
  azure: "@cdktf/provider-azurerm",
  vsphere: "@cdktf/provider-vsphere",
  openshift4: "@cdktf/provider-dns",
};

/** The versions of the optional packages that a cluster needs, by name. */
export function bindingsOf({ platform, profile }: Cluster): Record<string, string> {
  const { peerDependencies } = readManifest();
  const names = [platform, profile].flatMap(({ name }) => optionalBindings[name] ?? []);
  return Object.fromEntries(names.map((name) => [name, peerDependencies[name] ?? ""]));
}
