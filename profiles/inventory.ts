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

/** Variables win over `ansible.cfg`, where Kubespray turns host key checks off and forgets every key. */
function sshVars([first]: readonly LiveHost[]): Layer {
  // A host that add_host makes has no inventory_dir of its own, and nor has an implicit localhost.
  const folder = first ? `hostvars["${first.name}"].inventory_dir` : "inventory_dir";
  return {
    ansible_ssh_common_args: jinja(`-F {{ (${folder} ~ "/ssh_config") | quote }}`),
    ansible_ssh_args: "-C -o ControlMaster=auto -o ControlPersist=60s",
    ansible_ssh_host_key_checking: true,
  };
}

/** `inventory.yaml`: every host, a group for each pool, and the profile's groups, which win a clash of names. */
export function renderInventory(cluster: Cluster, hosts: readonly LiveHost[]): string {
  const inventory = cluster.profile.inventory(cluster, hosts);
  const hostVars = (live: LiveHost): Layer =>
    mergeLayers([
      { ansible_host: live.address, ansible_user: live.user },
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
      vars: { ...sshVars(hosts), ...inventory.vars },
      hosts: Object.fromEntries(hosts.map((live) => [live.name, hostVars(live)])),
      children: Object.fromEntries(groups),
    },
  });
}
