import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stringify } from "yaml";
import { projectRoot } from "../rig/cache";
import { readSettings, type FileSettings } from "../rig/environment-file";

export const examples = ["aws-openshift", "azure-muchos", "linode-nomad", "openstack-kubernetes", "vsphere-openshift"];

export function example(name: string): FileSettings {
  return readSettings(join(projectRoot, "environments", `${name}.yaml`));
}

/** A folder of environments, as the variables that make the app use it. */
export function environments(
  files: Record<string, FileSettings>,
): Record<"MUSTER_ENVIRONMENTS" | "CDKTF_OUTDIR", string> {
  const project = mkdtempSync(join(tmpdir(), "bench-"));
  mkdirSync(join(project, "environments"));
  for (const [name, file] of Object.entries(files))
    writeFileSync(join(project, "environments", `${name}.yaml`), stringify(file));
  return { MUSTER_ENVIRONMENTS: join(project, "environments"), CDKTF_OUTDIR: join(project, "cdktf.out") };
}

const platformSettings: Record<string, FileSettings> = {
  openstack: { image: "Rocky 9", size: "m1.large", openstack: { network: "tenant-net" } },
  aws: { image: "ami-0123456789abcdef0", size: "m6i.large", aws: { region: "us-east-1" } },
  linode: { image: "linode/ubuntu24.04", size: "g6-dedicated-4", linode: { region: "us-ord" } },
  azure: { image: "almalinux-x86_64|almalinux|9-gen2|latest", size: "Standard_D8s_v3", azure: { location: "westus2" } },
  vsphere: {
    image: "rocky-9",
    vsphere: { datacenter: "dc", cluster: "cluster", datastore: "store", network: "net", cores: 2, memoryMiB: 4096 },
  },
};

export const platforms = Object.keys(platformSettings);

/** Plain hosts in one pool. */
export function fleet(platform: string, count: number, pool: FileSettings = {}): FileSettings {
  const ssh = { user: "deploy", allowFrom: ["203.0.113.0/24"] };
  return { platform, profile: "ansible", ssh, ...platformSettings[platform], pools: { node: { count, ...pool } } };
}

export const dataDisk = { disks: { data: { sizeGiB: 32, mount: "/srv/data" } } };
