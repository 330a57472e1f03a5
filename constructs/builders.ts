/* eslint-disable @typescript-eslint/no-require-imports -- bindings are large and optional, so only those in use load */
import type { Cluster } from "../model/cluster";
import { UserError } from "../model/report";
import { bindingsOf } from "./bindings";
import type { PlatformBuilder, Workload } from "./machine";

const builders: Readonly<Record<string, () => { builder: PlatformBuilder }>> = {
  openstack: () => require("./openstack"),
  linode: () => require("./linode"),
  azure: () => require("./azure"),
  vsphere: () => require("./vsphere"),
  aws: () => require("./aws"),
};

const workloads: Readonly<Record<string, () => { workload: Workload }>> = {
  openshift4: () => require("./openshift4"),
};

function withBindings<T>(cluster: Cluster, loadModule: () => T): T {
  try {
    return loadModule();
  } catch (error) {
    if (!(error as Error).message.startsWith("Cannot find module '@cdktf/provider-")) throw error;
    const packages = Object.entries(bindingsOf(cluster)).map(([name, version]) => `${name}@${version}`);
    throw new UserError(
      `${cluster.name} needs bindings that are not installed. Run: npm install ${packages.join(" ")}`,
    );
  }
}

export function builderOf(cluster: Cluster): PlatformBuilder {
  const loadModule = builders[cluster.platform.name];
  if (!loadModule) throw new Error(`The platform ${cluster.platform.name} has no constructs.`);
  return withBindings(cluster, loadModule).builder;
}

export function workloadOf(cluster: Cluster): Workload | undefined {
  const loadModule = workloads[cluster.profile.name];
  return loadModule && withBindings(cluster, loadModule).workload;
}
