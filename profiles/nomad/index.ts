import { withRole, type Cluster } from "../../model/cluster";
import { valueAt, type Layer } from "../../model/layers";
import type { Profile, ProfilePort, Unresolved } from "../../model/profile";
import type { Report } from "../../model/report";
import { playbookFiles, serverAddresses } from "./files";
import { discoversByTag, identityOf, isOnLinode } from "./identity";
import { nomadSettings } from "./settings";

function defaults({ name, file }: Unresolved): Layer {
  const joinsOnly = file.pools === undefined && valueAt(file, ["nomad", "servers"]) !== undefined;
  return {
    roles: ["client"],
    pools: { ...(!joinsOnly && { server: { count: 3, roles: ["server"] } }), client: { count: 3 } },
    ...(isOnLinode(file) && {
      tags: { [identityOf(name, file).clusterUuid]: "" },
      ssh: { user: "root" },
      // The name's uuid already makes it unique in the account.
      linode: { labelPrefix: "" },
    }),
  };
}

function ports(cluster: Cluster): ProfilePort[] {
  const { servers, peers } = nomadSettings.of(cluster);
  const from = ["cluster", ...[...servers, ...peers].map((address) => `${address}/32`)];
  const tcp = (purpose: string, ranges: string[], roles?: string[]): ProfilePort => ({
    purpose,
    protocol: "tcp",
    ports: ranges,
    from,
    roles,
  });
  const tcpAndUdp = (...args: Parameters<typeof tcp>): ProfilePort[] => [
    tcp(...args),
    { ...tcp(...args), protocol: "udp" },
  ];
  return [
    { ...tcp("Nomad API and UI", ["80", "443", "4646"], ["server"]), from: ["clients"] },
    tcp("Nomad API and RPC", ["4646-4647"]),
    ...tcpAndUdp("Nomad gossip", ["4648"], ["server"]),
    ...tcpAndUdp("Nomad jobs", ["20000-32000"], ["client"]),
    tcp("Consul RPC", ["8300"], ["server"]),
    ...tcpAndUdp("Consul gossip", ["8301"]),
    ...tcpAndUdp("Consul WAN gossip", ["8302"], ["server"]),
    tcp("Consul API and gRPC", ["8500", "8502"]),
    ...tcpAndUdp("Consul DNS", ["8600"]),
    tcp("Vault", ["8200-8201"], ["server"]),
  ];
}

function check(cluster: Cluster, report: Report): void {
  const { servers, clusterUuid, region } = nomadSettings.of(cluster);
  const ownServers = withRole(cluster.hosts, "server");
  const orOwn = "or add a pool named server.";
  if (ownServers.length === 0 && servers.length === 0) {
    report.error(cluster, "nomad.servers", `is missing. List the private addresses of the servers to join, ${orOwn}`);
  }
  if (ownServers.length === 0 && clusterUuid === undefined) {
    report.error(cluster, "nomad.clusterUuid", `is missing. Copy cluster_uuid from the servers' deployment, ${orOwn}`);
  }
  if (ownServers.length > 0 && servers.length > 0) {
    const remedy = "Remove them to join that cluster, or remove this to make a new one.";
    report.error(cluster, "nomad.servers", `names an existing cluster, but the file has servers of its own. ${remedy}`);
  }
  if (ownServers[0] && ownServers.length % 2 === 0) {
    const fault = `${ownServers.length} servers survive no more failures than ${ownServers.length - 1}.`;
    report.warn(ownServers[0].pool, "count", `${fault} Use an odd number.`);
  }
  for (const host of withRole(ownServers, "client")) {
    report.error(host, "roles", "the playbooks make a host a server or a client, never both. Keep one role.");
  }
  if (servers.length > 0 && isOnLinode(cluster.settings) && !discoversByTag(cluster.settings)) {
    report.error(cluster, "linode.vpcRange", "hosts in a new VPC cannot reach nomad.servers. Remove one of the two.");
  }
  if (discoversByTag(cluster.settings) && region !== undefined) {
    report.error(
      cluster,
      "nomad.region",
      "on Linode the playbooks look for peers in this region. Set only linode.region.",
    );
  }
}

/** Machines for the Nomad and Consul playbooks of Akamai's marketplace. */
export const nomad: Profile = {
  name: "nomad",
  settings: nomadSettings,
  roles: { server: { stateful: true, quorum: "Nomad servers" }, client: {} },
  defaults,
  implied: {
    "nomad.uuid": ({ name, settings }) => identityOf(name, settings).uuid,
    "nomad.region": ({ name, settings }) => identityOf(name, settings).region,
    "nomad.clusterUuid": ({ name, settings }) => identityOf(name, settings).clusterUuid,
  },
  hostName({ cluster, pool, number, settings }) {
    const prefix = nomadSettings.of({ settings }).prefix.replace(/[_.]/g, "-");
    return `${prefix}-${pool}-${number}-${identityOf(cluster, settings).uuid}`;
  },
  ports,
  check,
  inventory(cluster, hosts) {
    const { region, clusterUuid } = identityOf(cluster.name, cluster.settings);
    return {
      groups: {
        nomad_cluster: { hosts: withRole(hosts, "server") },
        nomad_client: { hosts: withRole(hosts, "client") },
      },
      vars: { nomad_region: region, nomad_datacenter: clusterUuid, consul_retry_join: serverAddresses(cluster, hosts) },
    };
  },
  files: playbookFiles,
};
