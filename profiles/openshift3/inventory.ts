import { withRole, type Cluster, type LiveHost } from "../../model/cluster";
import { valueAt, type Layer } from "../../model/layers";
import type { Inventory, InventoryGroup } from "../../model/profile";
import { groupName } from "../inventory";
import { dockerDevice, hasDockerDisk } from "./first-boot";
import { kindOf } from "./roles";
import { openshift3Settings } from "./settings";

const groupedTags = ["created-by", "clusterid", "environment", "host-type", "sub-host-type"];

const syslogRotation = {
  name: "syslog",
  path: ["cron", "maillog", "messages", "secure", "spooler"].map((name) => `/var/log/${name}`).join("\n"),
  options: ["daily", "rotate 7", "compress", "sharedscripts", "missingok"],
  scripts: { postrotate: "/bin/kill -HUP $(cat /var/run/syslogd.pid 2>/dev/null) 2>/dev/null || true" },
};

function tagGroups(hosts: readonly LiveHost[], spell: (name: string) => string): Record<string, InventoryGroup> {
  const groups: Record<string, { hosts: LiveHost[] }> = {};
  for (const live of hosts) {
    for (const tag of groupedTags) {
      const value = live.host.settings.tags[tag];
      if (value !== undefined) (groups[spell(`tag_${tag}_${value}`)] ??= { hosts: [] }).hosts.push(live);
    }
  }
  return groups;
}

function hostVars(cluster: Cluster, { host, privateAddress, publicAddress, address }: LiveHost): Layer {
  const kind = kindOf(host.roles);
  const isNode = kind !== undefined && kind.name !== "etcd";
  const region = valueAt(cluster.settings, [cluster.platform.name, "region"]) ?? "default";
  const alsoRunsPods = host.roles.includes("infra") || host.roles.includes("compute");
  return {
    ansible_become: true,
    ec2_private_ip_address: privateAddress,
    ec2_ip_address: publicAddress,
    openshift_ip: privateAddress,
    openshift_public_hostname: cluster.platform.hasPublicAddress(host) ? publicAddress : address,
    openshift_node_labels: kind && { region, type: kind.name },
    openshift_node_group_name: isNode ? `node-config-${nodeGroupOf(host.roles)}` : undefined,
    openshift_schedulable: kind?.name === "master" ? alsoRunsPods : undefined,
    container_runtime_docker_storage_setup_device: hasDockerDisk(host) ? dockerDevice : undefined,
  };
}

/** Of the five node groups that release 3.11 defines by default. */
function nodeGroupOf(roles: readonly string[]): string {
  const [master, infra, compute] = ["master", "infra", "compute"].map((role) => roles.includes(role));
  if (master) return compute ? "all-in-one" : infra ? "master-infra" : "master";
  return infra ? "infra" : "compute";
}

export function inventory(cluster: Cluster, hosts: readonly LiveHost[]): Inventory {
  const { deploymentType, hyphenatedGroups } = openshift3Settings.of(cluster);
  const isNew = ({ host }: LiveHost): boolean => openshift3Settings.of(host).newNode && !host.roles.includes("master");
  const nodes = withRole(hosts, "master", "infra", "compute");
  const [masters, etcd, newNodes] = [withRole(hosts, "master"), withRole(hosts, "etcd"), nodes.filter(isNew)];
  const installerGroups = {
    masters: { hosts: masters },
    etcd: { hosts: etcd.length > 0 ? etcd : masters },
    nodes: { hosts: nodes.filter((live) => !isNew(live)) },
    new_nodes: { hosts: newNodes },
    lb: { hosts: withRole(hosts, "lb") },
    nfs: { hosts: withRole(hosts, "nfs") },
  };
  const vars = {
    openshift_deployment_type: deploymentType === "origin" ? "origin" : "openshift-enterprise",
    logrotate_scripts: [syslogRotation],
  };
  const spell = (name: string): string =>
    hyphenatedGroups ? name.split("-").map(groupName).join("-") : groupName(name);
  return {
    groups: {
      OSEv3: { children: Object.keys(installerGroups), vars },
      ...installerGroups,
      nodes_to_add: { hosts: newNodes },
      ...tagGroups(hosts, spell),
    },
    hostVars: (live) => hostVars(cluster, live),
  };
}
