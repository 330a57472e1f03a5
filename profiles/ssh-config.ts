import { bastionOf, isBehindBastion, type Cluster, type LiveHost } from "../model/cluster";

const externalBastion = "muster-bastion";

function block(patterns: string, options: Readonly<Record<string, string | number | undefined>>): string {
  const lines = Object.entries(options).flatMap(([name, value]) =>
    value === undefined ? [] : [`  ${name} ${value}\n`],
  );
  return `Host ${patterns}\n${lines.join("")}`;
}

/** `ssh_config`. A host answers to its name and to its address, since inventories dial the address. */
export function renderSshConfig(cluster: Cluster, hosts: readonly LiveHost[]): string {
  const { bastion, privateKeyFile } = cluster.settings.ssh;
  const jumpHost = bastionOf(cluster);
  const jump = hosts.find(({ host }) => host === jumpHost)?.name ?? externalBastion;
  const hostBlocks = hosts.map(({ host, name, address, fingerprint }) =>
    block(`${name} ${address}`, {
      HostName: address,
      User: host.settings.ssh.user,
      // A rebuilt host has a new key. A new alias lets it in without turning any check off.
      HostKeyAlias: `${name}-${fingerprint}`,
      ProxyJump: isBehindBastion(cluster, host) ? jump : undefined,
    }),
  );
  const user = bastion.user ?? cluster.hosts[0]?.settings.ssh.user;
  return [
    ...(bastion.host ? [block(externalBastion, { HostName: bastion.host, User: user, Port: bastion.port })] : []),
    ...hostBlocks,
    block("*", {
      IdentityFile: `"${privateKeyFile}"`,
      StrictHostKeyChecking: "accept-new",
      UserKnownHostsFile: `~/.ssh/known_hosts.muster-${cluster.name}`,
      ForwardAgent: "no",
    }),
  ].join("\n");
}
