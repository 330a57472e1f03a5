import type { Cluster, LiveHost } from "../model/cluster";
import { jinja, toAnsibleYaml } from "../model/formats";
import { mergeLayers, type Layer } from "../model/layers";
import type { InventoryGroup } from "../model/profile";

/** Ansible warns of any other character in a group's name. */
export function groupName(text: string): string {
  return text.replace(/\W/g, "_");
}

function keysOnly(names: readonly string[] | undefined): Layer | undefined {
  return names && Object.fromEntries(names.map((name) => [name, {}]));
}

function poolGroups(cluster: Cluster, hosts: readonly LiveHost[]): Record<string, InventoryGroup> {
  const groups = new Map(cluster.pools.map((pool) => [pool, [] as LiveHost[]]));
  for (const live of hosts) groups.get(live.host.pool)?.push(live);
  return Object.fromEntries([...groups].map(([pool, members]) => [groupName(pool.name), { hosts: members }]));
}

/** `inventory.yaml`: every host, a group for each pool, and the profile's groups, which win a clash of names. */
export function renderInventory(cluster: Cluster, hosts: readonly LiveHost[]): string {
  const inventory = cluster.profile.inventory(cluster, hosts);
  const hostVars = (live: LiveHost): Layer =>
    mergeLayers([
      { ansible_host: live.address, ansible_user: live.host.settings.ssh.user },
      { private_ip: live.privateAddress, public_ip: live.publicAddress, zone: live.zone },
      inventory.hostVars?.(live),
      live.host.settings.vars,
    ]);
  const groups = Object.entries({ ...poolGroups(cluster, hosts), ...inventory.groups }).map(([name, group]) => [
    name,
    { hosts: keysOnly(group.hosts?.map((live) => live.name)), children: keysOnly(group.children), vars: group.vars },
  ]);
  return toAnsibleYaml({
    all: {
      vars: { ansible_ssh_common_args: jinja('-F {{ (inventory_dir ~ "/ssh_config") | quote }}'), ...inventory.vars },
      hosts: Object.fromEntries(hosts.map((live) => [live.name, hostVars(live)])),
      children: Object.fromEntries(groups),
    },
  });
}
