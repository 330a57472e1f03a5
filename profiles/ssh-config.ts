import { bastionOf, isBehindBastion, type Cluster, type LiveHost } from "../model/cluster";
import { shellWord } from "../model/formats";
import { withoutComment } from "../model/public-key";

type Options = Readonly<Record<string, string | number>>;
/** Writes options in one of the two forms that ssh takes. Of two values for an option, the first counts. */
type Writer = (options: Options) => string;

const externalBastion = "muster-bastion";
/** In Terraform's order, so that both see the same key of a host's. */
const keyTypes = "ecdsa-sha2-nistp256,ecdsa-sha2-nistp384,ecdsa-sha2-nistp521,rsa-sha2-512,ssh-ed25519";

const asLines: Writer = (options) =>
  Object.entries(options)
    .map(([name, value]) => `  ${name} ${value}\n`)
    .join("");

const asArguments: Writer = (options) =>
  Object.entries(options)
    .map(([name, value]) => ` -o ${shellWord(`${name}=${value}`)}`)
    .join("");

/** A rebuilt host has a new key. A new alias lets it in without turning any check off. */
function aliasOf({ name, fingerprint }: LiveHost): string {
  return `${name}-${fingerprint}`;
}

/** The key stands in the file itself, because `ssh_config` cannot name a file that lies beside it. */
function insistOn(alias: string, hostKey: string): Options {
  return {
    KnownHostsCommand: `/usr/bin/env echo ${alias} ${hostKey}`,
    HostKeyAlgorithms: keyTypes,
    StrictHostKeyChecking: "yes",
  };
}

function hostOptions(live: LiveHost, write: Writer): string {
  const identity = write({ HostName: live.address, User: live.user, HostKeyAlias: aliasOf(live) });
  return identity + live.byHostKey(write(insistOn(aliasOf(live), live.hostKey)), "");
}

function externalBastionOptions({ settings }: Cluster, user: string): Options | undefined {
  const { host, port, hostKey } = settings.ssh.bastion;
  const verified = hostKey && { HostKeyAlias: externalBastion, ...insistOn(externalBastion, withoutComment(hostKey)) };
  return host === undefined ? undefined : { HostName: host, User: user, Port: port, ...verified };
}

function commonOptions({ name, settings: { ssh } }: Cluster): Options {
  return {
    IdentityFile: `"${ssh.privateKeyFile}"`,
    // sshd gives up after six keys. But a key that is only in the agent has no file to name it by.
    IdentitiesOnly: ssh.agent && ssh.publicKeys ? "no" : "yes",
    StrictHostKeyChecking: "accept-new",
    UserKnownHostsFile: `~/.ssh/known_hosts.muster-${name}`,
    ForwardAgent: "no",
  };
}

/** `ssh_config`. A host answers to its name and to its address, since inventories dial the address. */
export function renderSshConfig(cluster: Cluster, hosts: readonly LiveHost[], bastionUser: string): string {
  const jumpHost = bastionOf(cluster);
  const ownBastion = hosts.find(({ host }) => host === jumpHost);
  const external = externalBastionOptions(cluster, bastionUser);
  const common = commonOptions(cluster);
  // Not ProxyJump, which hands this file's path to a shell unquoted.
  const jump = (ownBastion ? hostOptions(ownBastion, asArguments) : asArguments(external ?? {})) + asArguments(common);
  const ProxyCommand = `ssh -F /dev/null -o IgnoreUnknown=KnownHostsCommand${jump} -W '[%h]:%p' ${externalBastion}`;
  const hostBlock = (live: LiveHost): string =>
    `Host ${live.name} ${live.address}\n${hostOptions(live, asLines)}` +
    (isBehindBastion(cluster, live.host) ? asLines({ ProxyCommand }) : "");
  return [
    "IgnoreUnknown KnownHostsCommand\n",
    ...(external ? [`Host ${externalBastion}\n${asLines(external)}`] : []),
    ...hosts.map(hostBlock),
    `Host *\n${asLines(common)}`,
  ].join("\n");
}

/** The same keys, for an OpenSSH older than 8.5, which has no KnownHostsCommand. */
export function renderKnownHosts({ settings }: Cluster, hosts: readonly LiveHost[]): string {
  const { hostKey } = settings.ssh.bastion;
  const lines = hosts.map((live) => live.byHostKey(`${aliasOf(live)} ${live.hostKey}\n`, ""));
  return [...(hostKey ? [`${externalBastion} ${withoutComment(hostKey)}\n`] : []), ...lines].join("");
}
