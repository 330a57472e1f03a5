import type { Construct } from "constructs";
import { bastionOf, isBehindBastion, type Cluster } from "../model/cluster";
import { dialsPrivateAddress } from "../model/reach";
import { local } from "./elements";
import type { Logins, Machine } from "./machine";
import { expressionOf, interpolate, quoted } from "./text";

function variableOrFile(cluster: Cluster, variable: string, file: string): string {
  if (cluster.settings.backend.type === "cloud") return `var.${variable}`;
  return `var.${variable} != "" ? var.${variable} : file(pathexpand(${quoted(file)}))`;
}

/** Declares the list of public keys, each without its comment, and returns its expression. */
export function declarePublicKeys(scope: Construct, cluster: Cluster): string {
  if (cluster.profile.bringsOwnKeys) return "[]";
  const { publicKeys, privateKeyFile } = cluster.settings.ssh;
  const fromOutside = `regex("^\\\\S+ [A-Za-z0-9+/=]+", trimspace(${variableOrFile(cluster, "ssh_public_key", `${privateKeyFile}.pub`)}))`;
  const keys = publicKeys?.map((key) => key.trim().split(" ", 2).join(" ")) ?? [interpolate(fromOutside)];
  return local(scope, "ssh_public_keys", [...new Set(keys)]);
}

/** The address that SSH dials, as an attribute's value. */
export function loginAddress(scope: Construct, cluster: Cluster, machine: Machine): string {
  const { host, publicAddress, privateAddress } = machine;
  if (publicAddress === undefined || dialsPrivateAddress(cluster, host)) return privateAddress;
  if (cluster.platform.hasPublicAddress(host)) return publicAddress;
  return interpolate(`coalesce(${expressionOf(scope, publicAddress)}, ${expressionOf(scope, privateAddress)})`);
}

export function makeLogins(scope: Construct, cluster: Cluster, machines: readonly Machine[]): Logins {
  const { agent, privateKeyFile, bastion } = cluster.settings.ssh;
  // Inline, not a local: a local would read the file on every plan and destroy, which need no key.
  const key = agent ? {} : { private_key: interpolate(variableOrFile(cluster, "ssh_private_key", privateKeyFile)) };
  const jumpHost = bastionOf(cluster);
  const jumpMachine = machines.find(({ host }) => host === jumpHost);
  const jump = jumpMachine
    ? { bastion_host: loginAddress(scope, cluster, jumpMachine), bastion_user: jumpMachine.host.settings.ssh.user }
    : bastion.host && {
        bastion_host: bastion.host,
        bastion_user: bastion.user ?? cluster.hosts[0]?.settings.ssh.user,
        bastion_port: bastion.port,
      };
  const direct = (host: string, user: string, timeoutSeconds: number): object => ({
    type: "ssh",
    host,
    user,
    // Terraform's default is to use the operator's agent and forward it, even when it is given a key.
    agent,
    ...key,
    timeout: `${timeoutSeconds}s`,
    // Hardened images mount /tmp without exec.
    script_path: "./.muster-run.sh",
  });
  return {
    toAddress: (address, user, timeoutSeconds) => ({ ...direct(address, user, timeoutSeconds), ...jump }),
    toMachine(machine) {
      const { user, timeoutSeconds } = machine.host.settings.ssh;
      const connection = direct(loginAddress(scope, cluster, machine), user, timeoutSeconds);
      return isBehindBastion(cluster, machine.host) ? { ...connection, ...jump } : connection;
    },
  };
}
