// The files that the nomad-occ and nomad-client-occ playbooks read.
import { stringify } from "yaml";
import { withRole, type Cluster, type LiveHost } from "../../model/cluster";
import { toAnsibleYaml } from "../../model/formats";
import type { Layer } from "../../model/layers";
import { discoversByTag, identityOf } from "./identity";
import { nomadSettings } from "./settings";

/** The servers' private addresses, for Consul's `retry_join`. */
export function serverAddresses(cluster: Cluster, hosts: readonly LiveHost[]): string[] {
  return [...nomadSettings.of(cluster).servers, ...withRole(hosts, "server").map((live) => live.privateAddress)];
}

function marked(title: string, lines: readonly string[]): string {
  return [`# BEGIN ${title}`, ...lines, `# END ${title}`, ""].join("\n");
}

/** `instance` is a sibling of the item's name, not its child: the roles read `nomad_data.client[i].instance`. */
function instanceLines(role: string, hosts: readonly LiveHost[]): string[] {
  const items = hosts.flatMap(({ host, name, address, publicAddress = address, privateAddress }) => [
    `    - nomad-${host.pool.name}-${host.number}:`,
    "      instance:",
    `        hostname: ${stringify(name.replaceAll("_", "-"), { version: "1.1" }).trim()}`,
    `        ip_pub1: ${publicAddress}`,
    `        ip_priv1: ${privateAddress}`,
  ]);
  return [`  ${role}:${hosts.length === 0 ? " []" : ""}`, ...items];
}

function inputs(cluster: Cluster, hosts: readonly LiveHost[], servers: number, clients: number): Layer {
  const { prefix, sudoUsername } = nomadSettings.of(cluster);
  const { uuid, region, clusterUuid } = identityOf(cluster.name, cluster.settings);
  return {
    instance_prefix: prefix,
    region,
    uuid,
    cluster_uuid: clusterUuid,
    cluster_mode: servers > 0 ? "cluster" : "client",
    sudo_username: sudoUsername,
    cluster_size: servers + clients,
    ...(servers > 0 && { servers, clients }),
    // Text, as the roles compare it. It tells them whether cluster_size counts only clients.
    is_provisioner: String(servers === 0),
    ...(!discoversByTag(cluster.settings) && { consul_retry_join: serverAddresses(cluster, hosts) }),
  };
}

/** The roles pair a group's members with the lists in `nomad_data` by position, so both keep the hosts' order. */
export function playbookFiles(cluster: Cluster, hosts: readonly LiveHost[]): Record<string, string> {
  const [servers, clients] = [withRole(hosts, "server"), withRole(hosts, "client")];
  const addresses = (members: readonly LiveHost[]): string[] => members.map(({ address }) => address);
  return {
    "nomad/group_vars/nomad/vars":
      toAnsibleYaml(inputs(cluster, hosts, servers.length, clients.length)) +
      marked("INSTANCE VARS", [
        "nomad_data:",
        ...(servers.length > 0 ? instanceLines("server", servers) : []),
        ...instanceLines("client", clients),
      ]),
    // The playbooks' own ansible.cfg turns the check off, and a variable outranks it.
    "nomad/group_vars/all/host_keys.yml": toAnsibleYaml({ ansible_ssh_host_key_checking: true }),
    "nomad/hosts": marked("NOMAD LINODES", [
      "[nomad_cluster]",
      ...addresses(servers),
      "[nomad_client]",
      ...addresses(clients),
    ]),
  };
}
