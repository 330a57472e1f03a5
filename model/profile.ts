import type { Cluster, Host, LiveHost, Variable } from "./cluster";
import type { Layer } from "./layers";
import type { Implied, SettingChange } from "./platform";
import type { Report } from "./report";
import type { Settings, Step } from "./schema";
import type { Effect, Section } from "./setting";

export interface Role {
  /** The role keeps data on the host's root disk, so the host is guarded. */
  readonly stateful?: boolean;
  /** The name of the quorum that this role's hosts form, such as "etcd". */
  readonly quorum?: string;
}

export interface ProfilePort {
  readonly purpose: string;
  readonly protocol: "tcp" | "udp" | "icmp" | "all";
  /** Such as "443" or "2379-2380". */
  readonly ports?: readonly string[];
  /** `clients` is `firewall.allowFrom`; anything else but `cluster` is a CIDR range. */
  readonly from: readonly string[];
  /** Opens only in pools that hold one of these roles. Without it, in all. */
  readonly roles?: readonly string[];
}

export interface InventoryGroup {
  readonly hosts?: readonly LiveHost[];
  readonly children?: readonly string[];
  readonly vars?: Layer;
}

export interface Inventory {
  readonly groups: Readonly<Record<string, InventoryGroup>>;
  readonly vars?: Layer;
  hostVars?(host: LiveHost): Layer;
}

export interface Naming {
  readonly cluster: string;
  readonly pool: string;
  readonly number: number;
  readonly settings: Settings;
}

/** What a profile may look at before the file's settings are resolved. */
export interface Unresolved {
  readonly name: string;
  /** As written: each value has its right type, and nothing is filled in. */
  readonly file: Layer;
  readonly env: Readonly<Record<string, string | undefined>>;
}

export interface Overrides {
  /** In the shape of a file. It is merged over the file, level by level. */
  readonly layer: Layer;
  readonly notes: readonly string[];
  /** Problems with the variables' values, each reported at this setting of the file. */
  readonly faults?: readonly { readonly setting: string; readonly message: string }[];
}

/** The installer's own folder, as `muster files --into` names it. Paths are relative to it. */
export interface Destination {
  /** For messages. */
  pathOf(path: string): string;
  /** Undefined for a file that does not exist. */
  read(path: string): Buffer | undefined;
}

export interface Delivery {
  /** What to write, by path. */
  readonly files: Readonly<Record<string, string | Buffer>>;
  readonly warnings: readonly string[];
}

/** What a workload needs of its machines, and the files that its installer reads. */
export interface Profile {
  readonly name: string;
  /** Without it, the profile runs on every platform. */
  readonly platforms?: readonly string[];
  readonly settings?: Section;
  /** Without it, any role name is accepted. */
  readonly roles?: Readonly<Record<string, Role>>;
  /**
   * In the shape of a file, and weaker than anything in it. A file with no `pools` gets all of these pools;
   * otherwise a pool takes the defaults of the same name.
   */
  defaults(input: Unresolved): Layer;
  overrides?(input: Unresolved): Overrides | undefined;
  /** The workload installs its own login keys, so the stack needs no public key. */
  readonly bringsOwnKeys?: boolean;
  /** For effects that depend on the host or on the values. Undefined leaves it to the platform. */
  effectOf?(change: SettingChange): Effect | undefined;
  /** The defaults that the schema cannot state, so that spelling one out is no change. */
  readonly implied?: Implied;
  hostName(naming: Naming): string;
  ports(cluster: Cluster): ProfilePort[];
  cloudConfig?(host: Host, cluster: Cluster): Layer;
  /** They run after the user's steps, which prepare the system: proxies, repositories, packages. */
  steps?(host: Host, cluster: Cluster): Step[];
  variables?(cluster: Cluster): Variable[];
  /** Replaces the usual order of work in `muster show`. */
  sequence?(cluster: Cluster): string[];
  check?(cluster: Cluster, report: Report): void;
  inventory(cluster: Cluster, hosts: readonly LiveHost[]): Inventory;
  /** Texts by their path below `out/<environment>/`. */
  files?(cluster: Cluster, hosts: readonly LiveHost[]): Record<string, string>;
  /** Fits the emitted files into the installer's own folder. Without it, `--into` copies them all. */
  deliver?(emitted: Readonly<Record<string, string>>, destination: Destination): Delivery;
}
