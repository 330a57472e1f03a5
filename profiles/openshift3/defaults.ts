import { valueAt, type Layer } from "../../model/layers";
import type { Unresolved } from "../../model/profile";
import { defaultRootDisk } from "../root-disk";
import { kindOf, roleNames, type Kind } from "./roles";
import type { DeploymentType } from "./settings";

/** In the order in which openshift-ansible launched them. */
const standardCounts: Readonly<Record<string, number>> = { etcd: 0, master: 1, compute: 2, infra: 1 };

const deployments: Readonly<Record<DeploymentType, { user: string; image: string; imageOwner: string }>> = {
  origin: { user: "ec2-user", image: "CentOS Stream 9 *", imageOwner: "125523088429" },
  online: { user: "root", image: "openshift-rhel7_*", imageOwner: "self" },
  enterprise: { user: "ec2-user", image: "RHEL-9.*_HVM-*-Hourly2-GP3", imageOwner: "309956199498" },
};

const disks = { docker: { scratch: true }, etcd: { mount: "/var/lib/etcd", filesystem: "xfs" } };

/** The roles of each pool that the file has or gets, as far as they can be told before it is resolved. */
export function poolRoles(file: Layer): [pool: string, roles: string[]][] {
  return Object.keys(file.pools ?? standardCounts).map((pool) => {
    const standard = Object.hasOwn(standardCounts, pool) ? [pool] : [];
    return [pool, roleNames(valueAt(file, ["pools", pool, "roles"]) ?? file.roles ?? standard)];
  });
}

function poolDefaults(file: Layer, kind: Kind): Layer {
  return {
    tags: { "host-type": kind.hostType, "sub-host-type": kind.subHostType },
    rootDisk: defaultRootDisk(file, kind.rootGiB),
    disks: { [kind.disk]: { sizeGiB: kind.diskGiB, ...disks[kind.disk] } },
  };
}

export function defaults({ name, file }: Unresolved): Layer {
  const written = (file.openshift3 ?? {}) as {
    deploymentType?: DeploymentType;
    clusterId?: string;
    environment?: string;
  };
  const { deploymentType = "origin", clusterId = name, environment = "dev" } = written;
  const { user, image, imageOwner } = deployments[deploymentType];
  const pools = poolRoles(file).map(([pool, roles]) => {
    const kind = kindOf(roles);
    return [pool, { count: valueAt(standardCounts, [pool]), roles, ...(kind && poolDefaults(file, kind)) }];
  });
  // The installer and OpenShift's cloud provider read instance metadata without a token.
  const onEc2 = { image, size: "m7i.large", aws: { imageOwner, metadataTokens: "optional" } };
  return {
    ...(file.platform === "aws" ? onEc2 : {}),
    ssh: { user },
    tags: { "created-by": clusterId, clusterid: clusterId, environment },
    pools: Object.fromEntries(pools),
  };
}
