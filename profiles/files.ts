import type { Cluster, LiveHost } from "../model/cluster";
import { renderInventory } from "./inventory";
import { renderKnownHosts, renderSshConfig } from "./ssh-config";

/** Lines for `/etc/hosts` on the cluster's own machines. */
function renderHosts({ settings: { domain } }: Cluster, hosts: readonly LiveHost[]): string {
  return hosts
    .map(({ name, privateAddress }) => `${privateAddress} ${domain ? `${name}.${domain} ` : ""}${name}\n`)
    .join("");
}

/** Every file that a cluster emits, by its path below `out/<environment>/`. `bastionUser` is for `ssh.bastion.host`. */
export function renderFiles(cluster: Cluster, hosts: readonly LiveHost[], bastionUser: string): Record<string, string> {
  return {
    "inventory.yaml": renderInventory(cluster, hosts),
    ssh_config: renderSshConfig(cluster, hosts, bastionUser),
    known_hosts: renderKnownHosts(cluster, hosts),
    hosts: renderHosts(cluster, hosts),
    ...cluster.profile.files?.(cluster, hosts),
  };
}
