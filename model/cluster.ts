import type { Platform } from "./platform";
import type { Profile } from "./profile";
import type { DiskSettings, Settings } from "./schema";

/** A checked environment file, with its pools expanded to hosts. */
export interface Cluster {
  /** The file's name without its ending; also the stack's name. */
  readonly name: string;
  readonly platform: Platform;
  readonly profile: Profile;
  readonly settings: Settings;
  /** In the file's order. */
  readonly pools: readonly Pool[];
  /** By pool, then by number. */
  readonly hosts: readonly Host[];
  /** What the reader of a synth should know, such as which environment variables applied. */
  readonly notes: readonly string[];
}

export interface Pool {
  readonly name: string;
  readonly settings: Settings;
  readonly hosts: readonly Host[];
  /** The hosts that `retired` names, as they would be if they lived. */
  readonly retired: readonly Host[];
}

export interface Host {
  /** `<pool>_<number>`: the start of every logical id that belongs to this host. */
  readonly id: string;
  readonly pool: Pool;
  readonly number: number;
  readonly name: string;
  /** The name alone when the cluster has no domain. */
  readonly fqdn: string;
  readonly roles: readonly string[];
  readonly zone: string | undefined;
  /** Hosts with no settings of their own share their pool's object. */
  readonly settings: Settings;
  readonly disks: readonly Disk[];
  /** Whether a plan that deletes or replaces the machine is refused. */
  readonly guarded: boolean;
  /** Whether its pool or its own settings say `protect: true`, which `protect: false` at the top does not undo. */
  readonly protectedByName: boolean;
}

export interface Disk {
  /** `<pool>_<number>_<disk>`. */
  readonly id: string;
  readonly name: string;
  readonly settings: DiskSettings;
  readonly guarded: boolean;
  /** The id of an existing disk to import. */
  readonly adoptedId: string | undefined;
}

/**
 * A host as the emitted files see it. Any of these texts may stand for a value that only the deploy knows:
 * write them into a file whole, and never compare, sort or cut them.
 */
export interface LiveHost {
  readonly host: Host;
  readonly name: string;
  readonly id: string;
  /** Short, and different for each machine that has been this host. */
  readonly fingerprint: string;
  /** The address that SSH dials. */
  readonly address: string;
  /** The login that the machine has, which a later `ssh.user` does not change. */
  readonly user: string;
  /** Its public SSH host key. Empty if that is not known. */
  readonly hostKey: string;
  /** Stands for one text if the host key is known, and for the other if not. */
  byHostKey(ifKnown: string, otherwise: string): string;
  readonly privateAddress: string;
  readonly publicAddress: string | undefined;
  readonly zone: string | undefined;
  /** A stable device path for each disk, by the disk's name. */
  readonly devices: Readonly<Record<string, string>>;
}

/** A Terraform variable that the stack declares. */
export interface Variable {
  readonly name: string;
  readonly description: string;
  /** `ephemeral` reaches neither plan nor state; `sensitive` is hidden from output but stored. */
  readonly secrecy: "none" | "sensitive" | "ephemeral";
  /** An optional variable defaults to empty text. */
  readonly required: boolean;
}

export function withRole<T extends Host | LiveHost>(hosts: readonly T[], ...roles: string[]): T[] {
  return hosts.filter((each) =>
    ("host" in each ? each.host : (each as Host)).roles.some((role) => roles.includes(role)),
  );
}

/** The last host for each distinct set of settings: enough for checks, and the one with the longest name. */
export function representatives(cluster: Cluster): Host[] {
  return [...new Map(cluster.hosts.map((host) => [host.settings, host])).values()];
}

export function bastionOf(cluster: Cluster): Host | undefined {
  return cluster.pools.find(({ name }) => name === cluster.settings.ssh.bastion.pool)?.hosts[0];
}

export function isBehindBastion(cluster: Cluster, host: Host): boolean {
  const { bastion } = cluster.settings.ssh;
  return bastion.host !== undefined || (bastion.pool !== undefined && bastionOf(cluster) !== host);
}

/** Whether the host is an adopted machine that has not been rebuilt since. */
export function isAsAdopted({ settings }: Host): boolean {
  return settings.adopt.id !== undefined && settings.generation === 0;
}
