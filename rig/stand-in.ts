import type { ApiServer, ApiServerOptions, LoggedRequest } from "./api-server";
import type { Certificate } from "./certificate";
import type { Faults } from "./faults";
import type { KeyPair } from "./login-key";

/** A data disk as the machine's operating system sees it. */
export interface AttachedDisk {
  /** The cloud's id. The disk's file system and files follow this id from machine to machine. */
  readonly id: string;
  readonly sizeGiB: number;
  /** Every path under /dev at which the real cloud shows this disk, such as /dev/disk/by-id/virtio-0a1b. */
  readonly devicePaths: readonly string[];
}

/** What the test hosts need to know to play a machine. */
export interface RunningMachine {
  readonly id: string;
  /** The cloud's name for it, which `Faults.neverBoots` matches. */
  readonly name: string;
  /** Private and public IPv4 addresses. Port 22 answers on each. */
  readonly addresses: readonly string[];
  /** Public keys that the cloud's own API installs. Keys inside `userData` are found without being listed here. */
  readonly loginKeys: readonly string[];
  /** Decoded from the API's base64 or gzip. */
  readonly userData?: string;
  readonly disks: readonly AttachedDisk[];
  /** The boot disk. The same id boots the same system again, a new one a fresh system. Without it, the machine's id. */
  readonly systemDiskId?: string;
  /** False for an image without cloud-init, such as one that uses Ignition. */
  readonly cloudInit?: boolean;
  /** Who takes `loginKeys` when no cloud-config names a login. Without it, the users that the file names at present. */
  readonly imageUsers?: readonly string[];
  /** The private ECDSA host key, unless the user data brings one. Without it, the machine makes its own. */
  readonly imageHostKey?: string;
  /** A folder whose content is laid over the new system's root. Its `.local/bin` shows as /usr/local/bin. */
  readonly overlay?: string;
}

/** How a stand-in makes machines answer on SSH. Calls return at once, and take effect in the order made. */
export interface TestHosts {
  /** Call when a machine is powered on, and again whenever its addresses or disks change. Repeats are free. */
  put(machine: RunningMachine): void;
  /** Call when a machine is powered off or deleted. An unknown id is ignored. */
  remove(machineId: string): void;
}

/** What the rig hands to a stand-in or to a profile's services. */
export interface RigContext {
  /** An empty folder of the callee's own, removed with the rig. */
  readonly directory: string;
  /** The user's file. It is a copy, so services may point it at themselves. */
  readonly environmentFile: string;
  /** That file's present content as plain data: the images, networks, sizes and groups that must be found to exist. */
  settings(): unknown;
  /** The public half of the key with which Terraform and Ansible log in. */
  readonly publicKey: string;
  /** For machines that the file takes to exist. The copy of the file has its public half wherever it has a hostKey. */
  readonly hostKey: KeyPair;
  readonly hosts: TestHosts;
  readonly faults: Faults;
  /** Valid for 127.0.0.1 and localhost. Terraform and cdktf trust it through SSL_CERT_FILE and NODE_EXTRA_CA_CERTS. */
  readonly certificate: Certificate;
  /** Starts a server on a free loopback port, with the rig's request log and faults. It stops with the rig. */
  serve(options?: ApiServerOptions): Promise<ApiServer>;
  /** Starts a program (the rig's parts are on its PATH) and waits until `port` accepts. It stops with the rig. */
  daemon(command: string, args: readonly string[], options: DaemonOptions): Promise<void>;
  /** Makes an IPv4 address local to the namespace, so that a service can listen where the user's file expects it. */
  addAddress(address: string): Promise<void>;
  /** A loopback port that nothing listens on. */
  freePort(): Promise<number>;
  /** Every request that the servers from `serve` have answered, oldest first. */
  readonly requests: readonly LoggedRequest[];
}

export interface DaemonOptions {
  readonly port: number;
  /** Without it, 127.0.0.1. */
  readonly host?: string;
  readonly env?: Readonly<Record<string, string>>;
}

export interface ListedMachine {
  /** The id by which an environment file adopts it. */
  readonly id: string;
  readonly name: string;
  readonly addresses: readonly string[];
}

export interface ListedDisk {
  /** The same id as in `AttachedDisk`. */
  readonly id: string;
  readonly sizeGiB: number;
  /** Absent while the disk is detached. */
  readonly machineId?: string;
}

export interface InboundRule {
  readonly allow: boolean;
  /** Such as tcp, udp or icmp, or a protocol's number. Without it, any. */
  readonly protocol?: string;
  /** Each such as 22 or 8000-8080. Without it, any. */
  readonly ports?: readonly string[];
  /** IPv4 addresses and ranges. */
  readonly sources: readonly string[];
}

/** What the cloud lets in to one machine. The first rule that matches decides, and with none the answer is no. */
export interface Firewall {
  readonly addresses: readonly string[];
  readonly rules: readonly InboundRule[];
}

/** The rig cannot know the rules of a group that the file takes to exist. It takes them to be this one. */
export const ruleOfExistingGroups: InboundRule = {
  allow: true,
  protocol: "tcp",
  ports: ["22"],
  sources: ["0.0.0.0/0"],
};

export interface MachineToAdopt {
  readonly name: string;
  readonly diskSizeGiB: number;
}

export interface CreatedMachine {
  readonly machine: ListedMachine;
  readonly disk: ListedDisk;
  /** What else this platform needs under the adopting host, beside `adopt`. */
  readonly hostSettings?: object;
}

/** A local imitation of one cloud's API, good enough for that cloud's real Terraform provider. */
export interface StandIn {
  /** Endpoints and fake credentials, added to Terraform's otherwise empty environment. */
  readonly env: Readonly<Record<string, string>>;
  machines(): Promise<ListedMachine[]>;
  /** Enforced for real hosts. A machine that is not listed is open. Without it, the platform has no firewall. */
  firewalls?(): Promise<Firewall[]>;
  /** Data disks only. */
  disks(): Promise<ListedDisk[]>;
  /** Everything made through the API that still exists, as "kind name". Empty after a clean destroy. */
  leftovers(): Promise<string[]>;
  /** From now on, every image name resolves to a newer image with another id. The older ones stay. */
  publishNewerImage(): Promise<void>;
  /**
   * Makes a running machine with one attached data disk, as another tool would have: with the image, size and network
   * of `settings()`, and `publicKey` as its login key.
   */
  createMachine(wanted: MachineToAdopt): Promise<CreatedMachine>;
  /** Deletes a machine as someone at the cloud's console would. Its separate data disks stay, detached. */
  deleteMachine(machineId: string): Promise<void>;
  /** Only for what did not come from `serve` or `daemon`. */
  stop?(): Promise<void>;
}

/** The `startStandIn` export of rig/platforms/<name>/index.ts. */
export type StartStandIn = (context: RigContext) => Promise<StandIn>;

/** What a profile expects the user to have already, such as a DNS server. */
export interface ProfileServices {
  /** Added to Terraform's environment. */
  readonly env: Readonly<Record<string, string>>;
  /** Plays the machines' first boot: it gets the stand-in's machines, and passes them on to the context's hosts. */
  readonly guests?: TestHosts;
  /** Only for what did not come from `serve` or `daemon`. */
  stop?(): Promise<void>;
}

/** The `startServices` export of rig/profiles/<name>/index.ts. It runs after the stand-in has started, before synth. */
export type StartServices = (context: RigContext) => Promise<ProfileServices>;
