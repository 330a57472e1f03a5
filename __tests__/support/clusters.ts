import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Testing } from "cdktf";
import { parse, stringify } from "yaml";
import type { Cluster, LiveHost } from "../../model/cluster";
import { mergeLayers } from "../../model/layers";
import { load } from "../../model/load";
import { formatFault } from "../../model/report";
import { packageRoot } from "../../model/templates";
import { catalog } from "../../profiles";
import { renderFiles } from "../../profiles/files";
import { ClusterStack } from "../../stacks/cluster-stack";

type File = string | object;

export function exampleText(name: string) {
  return readFileSync(join(packageRoot, "environments", `${name}.yaml`), "utf8");
}

/** An example's settings, with edits merged over them. */
export function example(name: string, ...edits: any[]): any {
  return mergeLayers([parse(exampleText(name)), ...edits]);
}

export function loadFile(file: File, { name = "lab", env = {} } = {}) {
  return load(
    { name, file: `${name}.yaml`, text: () => (typeof file === "string" ? file : stringify(file)) },
    catalog,
    env,
  );
}

export function faultsOf(file: File, options = {}) {
  return loadFile(file, options).faults.map(formatFault);
}

export function clusterOf(file: File, options = {}): Cluster {
  const { cluster, faults } = loadFile(file, options);
  if (!cluster) throw new Error(faults.map(formatFault).join("\n"));
  return cluster;
}

/** The stack's Terraform JSON. */
export function synth(file: File, options = {}): any {
  const app = Testing.app();
  return JSON.parse(Testing.synth(new ClusterStack(app, clusterOf(file, options), { projectFolder: app.outdir })));
}

/** Made-up addresses in place of a deploy's: host n has 10.0.0.n and 203.0.113.n. */
export function liveHosts(cluster: Cluster): LiveHost[] {
  return cluster.hosts.map((host, index) => ({
    host,
    name: host.name,
    id: `id-${index + 1}`,
    fingerprint: `f${index + 1}`,
    address: `203.0.113.${index + 1}`,
    user: host.settings.ssh.user,
    hostKey: `ecdsa-sha2-nistp256 key${index + 1}`,
    byHostKey: (ifKnown) => ifKnown,
    privateAddress: `10.0.0.${index + 1}`,
    publicAddress: `203.0.113.${index + 1}`,
    zone: host.zone,
    devices: Object.fromEntries(host.disks.map(({ name }) => [name, `/dev/disk/by-id/${name}`])),
  }));
}

export function filesOf(file: File, options = {}) {
  const cluster = clusterOf(file, options);
  return renderFiles(cluster, liveHosts(cluster), cluster.settings.ssh.bastion.user ?? cluster.settings.ssh.user);
}

/** The least file that passes, with edits merged over it. */
export function lab(...edits: any[]): any {
  const ssh = { user: "rocky", allowFrom: ["203.0.113.0/24"] };
  const base = {
    platform: "openstack",
    profile: "ansible",
    image: "Rocky 9",
    size: "m1.small",
    ssh,
    openstack: { network: "net" },
  };
  return mergeLayers([base, ...edits]);
}

export const exampleNames = [
  "aws-openshift",
  "azure-muchos",
  "linode-nomad",
  "openstack-kubernetes",
  "vsphere-openshift",
];
