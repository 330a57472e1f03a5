import type { Cluster, Disk, Host, Pool, Variable } from "./cluster";
import type { Report } from "./report";
import type { Effect, Section } from "./setting";

/** One setting that differs between two versions of a host. */
export interface SettingChange {
  /** As declared, with `*` for a disk's name. */
  readonly setting: string;
  readonly before: Host;
  readonly after: Host;
}

/** What a setting comes to where the file leaves it out, by its declared path. `disk` is given for a disk's settings. */
export type Implied = Readonly<Record<string, (cluster: Cluster, host: Host, disk: Disk) => unknown>>;

/** What is known of a platform without its provider. Its resources are made in `constructs/<name>`. */
export interface Platform {
  readonly name: string;
  readonly settings: Section;
  /** Stand under `disks.<name>.<platform>`. */
  readonly diskSettings?: Section;
  /** Stand under `rootDisk.<platform>`. */
  readonly rootDiskSettings?: Section;
  /** Where a common setting's later effect differs from its declaration, by the setting's dotted path. */
  readonly effects?: Readonly<Record<string, Effect>>;
  /** For effects that depend on the host or on the values. Undefined leaves the declared one. */
  effectOf?(change: SettingChange): Effect | undefined;
  /** The defaults that the schema cannot state, so that spelling one out is no change. */
  readonly implied?: Implied;
  /** Why Terraform will refuse to take a host from one version to the other, each with its remedy. */
  refusals?(before: Host, after: Host): string[];
  /** What else the reader of a diff should know. */
  warnings?(before: Cluster, after: Cluster): string[];
  /** Whether the host is stopped to take this disk off it. */
  stopsToDetach?(disk: Disk): boolean;
  /** A word for the range of sizes within which a disk grows under its running host. To leave it, the host is stopped. */
  growsLiveWithin?(host: Host, disk: Disk): string;
  /** Settings outside `disks` that also update a host's data disks in place, such as `tags`. */
  readonly settingsOnDisks?: readonly string[];
  /** The environment variables from which the provider reads its credentials. */
  readonly credentials: readonly string[];
  /** The most Terraform operations at once that stay within the API's rate limits. */
  readonly maxParallelism: number;
  /** The most first-boot data that a host can take, before any encoding. */
  readonly maxUserDataBytes: number;
  /** Undefined when only the deploy can tell. */
  hasPublicAddress(host: Host): boolean | undefined;
  /** Whether Muster's rules are the only way in. False when there is no firewall, or the user's own groups apply too. */
  ownsFirewall(host: Host): boolean;
  /** Whether the platform makes this pool as one resource, whose members cannot be told apart beforehand. */
  isSet?(pool: Pool): boolean;
  variables?(cluster: Cluster): Variable[];
  check(cluster: Cluster, report: Report): void;
}
