import { createHash } from "node:crypto";
import { valueAt } from "../../model/layers";

export interface Identity {
  readonly uuid: string;
  readonly region: string;
  readonly clusterUuid: string;
}

/** The names that tie a cluster together, from a file as written or from its resolved settings. */
export function identityOf(environment: string, settings: object): Identity {
  const written = (...path: string[]): string | undefined => valueAt(settings, path) as string | undefined;
  // Not random, or each run would name a second set of machines.
  const uuid = written("nomad", "uuid") ?? createHash("sha256").update(environment).digest("hex").slice(0, 8);
  const region = written("nomad", "region") ?? written("linode", "region") ?? "global";
  return { uuid, region, clusterUuid: written("nomad", "clusterUuid") ?? `${uuid}-${region}` };
}

export function isOnLinode(settings: object): boolean {
  return valueAt(settings, ["platform"]) === "linode";
}

/** The playbooks have Consul ask Linode's API for machines with the cluster's tag, and dial no VPC address. */
export function discoversByTag(settings: object): boolean {
  return isOnLinode(settings) && valueAt(settings, ["linode", "vpcRange"]) === undefined;
}
