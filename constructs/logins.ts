import { Resource as NullResource } from "@cdktf/provider-null/lib/resource";
import { Construct } from "constructs";
import { bastionOf, isAsAdopted, isBehindBastion, type Cluster } from "../model/cluster";
import { withoutComment } from "../model/public-key";
import { dialsPrivateAddress } from "../model/reach";
import { addressOf, local, pin } from "./elements";
import { privateKeyOf } from "./login-keys";
import { readLoginRecord } from "./login-record";
import type { Login, Machine } from "./machine";
import { TerraformData } from "./terraform-data";
import { expressionOf, interpolate, quoted } from "./text";

export interface LoginsProps {
  readonly cluster: Cluster;
  readonly machines: readonly Machine[];
}

/** Texts are attribute values. An empty host key is not checked. */
export interface Target {
  readonly address: string;
  readonly user: string;
  readonly hostKey: string;
  readonly timeoutSeconds: number;
}

interface Bastion extends Omit<Target, "timeoutSeconds"> {
  readonly port?: number;
}

/**
 * Terraform uploads a script to `script_path`, and then has the login's shell run `chmod 0777 PATH` and `PATH`.
 * That would let any user rewrite a script that runs as root, and fails where the folder is mounted noexec.
 * With this name, chmod only prints its version, and the shell, which finds no such command, has `shell` read the file.
 */
function scriptPath(shell: string): string {
  return `./.muster-%RAND% --version 2>&- || exec ${shell} .muster-%RAND%?-*`;
}

/** A well-formed key that nobody holds, since its 32 bytes are a sentence. */
const nobodysKey =
  "sk-ssh-ed25519@openssh.com AAAAGnNrLXNzaC1lZDI1NTE5QG9wZW5zc2guY29tAAAAIG5vYm9keSBob2xkcyB0aGUga2V5IHRvIHRoaXMgb25lAAAABHNzaDo=";

/**
 * Before 1.16, Terraform checks the bastion against `host_key` too. It writes that text after the host's name in a
 * known_hosts file, so the text can end that line and add one for each of the two. Both keys must be known.
 */
function throughBastion(scope: Construct, target: Target, bastion: Bastion): object {
  const line = ({ address, hostKey, port = 22 }: Bastion): string =>
    `[${interpolate(expressionOf(scope, address))}]:${port} ${interpolate(expressionOf(scope, hostKey))}`;
  const lines = [nobodysKey, line(target), line(bastion)].join("\\n");
  return {
    host_key: interpolate(`${areKnown(scope, target, bastion)} ? "${lines}" : ""`),
    bastion_host: bastion.address,
    bastion_user: bastion.user,
    bastion_host_key: bastion.hostKey,
    bastion_port: bastion.port,
  };
}

function areKnown(scope: Construct, ...hosts: readonly Pick<Target, "hostKey">[]): string {
  return hosts.map(({ hostKey }) => `${expressionOf(scope, hostKey)} != ""`).join(" && ");
}

/** How each machine is reached: as the user that it was made with, and only if it shows its host key. */
export class Logins extends Construct {
  /** A bare expression for the login on `ssh.bastion.host`. */
  readonly bastionUser: string;
  private readonly cluster: Cluster;
  private readonly logins = new Map<Machine, Login>();
  private readonly firstUsers: string;
  private readonly bastion: Bastion | undefined;

  constructor(scope: Construct, id: string, { cluster, machines }: LoginsProps) {
    super(scope, id);
    this.cluster = cluster;
    this.firstUsers = this.recordFirstUsers();
    const { host, user, port, hostKey } = cluster.settings.ssh.bastion;
    this.bastionUser = user ? quoted(user) : `${this.firstUsers}._first`;
    const jumpHost = bastionOf(cluster);
    const jumpMachine = machines.find((machine) => machine.host === jumpHost);
    if (jumpMachine) this.bastion = this.targetOf(jumpMachine);
    else if (host)
      this.bastion = { address: host, user: interpolate(this.bastionUser), hostKey: withoutComment(hostKey), port };
  }

  of(machine: Machine): Login {
    const login = this.logins.get(machine) ?? this.declare(machine);
    this.logins.set(machine, login);
    return login;
  }

  /** A bare expression for whether Terraform checks the machine's host key. */
  isVerified(machine: Machine): string {
    const bastion = this.bastionBefore(machine);
    return areKnown(this, this.targetOf(machine), ...(bastion ? [bastion] : []));
  }

  /** The `connection` block for a machine, through the bastion if there is one. */
  toMachine(machine: Machine, target: Target = this.targetOf(machine)): object {
    return this.connection(target, this.bastionBefore(machine), "sh");
  }

  /** The same for a host that Muster did not make, whose scripts are for bash. */
  toOutsider(target: Target): object {
    return this.connection({ ...target, hostKey: withoutComment(target.hostKey) }, this.bastion, "bash");
  }

  private bastionBefore({ host }: Machine): Bastion | undefined {
    return isBehindBastion(this.cluster, host) ? this.bastion : undefined;
  }

  private connection(target: Target, bastion: Bastion | undefined, shell: string): object {
    const { address, user, hostKey, timeoutSeconds } = target;
    const { agent } = this.cluster.settings.ssh;
    return {
      type: "ssh",
      host: address,
      user,
      host_key: hostKey,
      // Terraform's default is to use the operator's agent and forward it, even when it is given a key.
      agent,
      private_key: agent ? undefined : interpolate(privateKeyOf(this.cluster)),
      timeout: `${timeoutSeconds}s`,
      script_path: scriptPath(shell),
      ...(bastion && throughBastion(this, target, bastion)),
    };
  }

  private targetOf(machine: Machine): Target {
    const { address, user, hostKey } = this.of(machine);
    const { timeoutSeconds } = machine.host.settings.ssh;
    return { address, user: interpolate(user), hostKey: interpolate(hostKey), timeoutSeconds };
  }

  private declare(machine: Machine): Login {
    const { host } = machine;
    const address = this.addressOf(machine);
    const given = withoutComment(host.settings.ssh.hostKey);
    const isAdopted = isAsAdopted(host) || (machine.isAdopted && this.cluster.platform.isSet?.(host.pool));
    const userOtherwise = isAdopted
      ? this.recordAdoptedUser(machine, address, given)
      : `try(${this.firstUsers}["${host.id}"], ${this.firstUsers}["${host.pool.name}"], ${quoted(host.settings.ssh.user)})`;
    const record = local(this, `${host.id}_login`, interpolate(readLoginRecord(machine.loginRecord, userOtherwise)));
    return {
      address,
      user: `${record}.user`,
      // The machine's own comes first, so that a key given for its predecessor does no harm.
      hostKey: given ? `coalesce(${record}.host_key, ${quoted(given)})` : `${record}.host_key`,
      record,
    };
  }

  private addressOf({ host, publicAddress, privateAddress }: Machine): string {
    if (publicAddress === undefined || dialsPrivateAddress(this.cluster, host)) return privateAddress;
    if (this.cluster.platform.hasPublicAddress(host)) return publicAddress;
    return interpolate(`coalesce(${expressionOf(this, publicAddress)}, ${expressionOf(this, privateAddress)})`);
  }

  /** The logins as the state first saw them, for machines that carry no record and for an existing bastion. */
  private recordFirstUsers(): string {
    const { pools, hosts } = this.cluster;
    const exceptions = hosts.filter(({ settings, pool }) => settings.ssh.user !== pool.settings.ssh.user);
    const input = Object.fromEntries([
      ["_first", (hosts[0] ?? pools[0])?.settings.ssh.user],
      ...pools.map(({ name, settings }) => [name, settings.ssh.user]),
      ...exceptions.map(({ id, settings }) => [id, settings.ssh.user]),
    ]);
    const record = new TerraformData(this, "first_users", { input, lifecycle: { ignoreChanges: ["input"] } });
    return `${addressOf(pin(record))}.input`;
  }

  /** Kept only once a login has worked, so that a wrong guess can be put right in the file. */
  private recordAdoptedUser(machine: Machine, address: string, hostKey: string): string {
    const { user, timeoutSeconds } = machine.host.settings.ssh;
    const lifecycle = { ignoreChanges: ['triggers["user"]'] };
    const triggers = { user, machine: machine.id };
    const record = pin(new NullResource(this, `${machine.host.id}_first_user`, { triggers, lifecycle }));
    if (this.cluster.settings.readiness && !this.cluster.profile.bringsOwnKeys) {
      record.dependsOn = machine.reachableAfter && [...machine.reachableAfter];
      record.addOverride("connection", this.toMachine(machine, { address, user, hostKey, timeoutSeconds }));
      record.addOverride("provisioner", [{ "remote-exec": { inline: ["true"] } }]);
    }
    return `${addressOf(record)}.triggers.user`;
  }
}
