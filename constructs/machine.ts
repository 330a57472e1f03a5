// The contract between the shared constructs and each platform's folder.
import type { TerraformProvider, TerraformResource } from "cdktf";
import type { Construct } from "constructs";
import type { Cluster, Disk, Host } from "../model/cluster";
import type { Step } from "../model/schema";
import type { Logins } from "./logins";

/** Texts here are attribute values: tokens, `${...}` strings or plain ids. */
export interface AttachedDisk {
  readonly disk: Disk;
  /** Paths or shell patterns at which the guest may show this disk, and no other. The first that exists is used. */
  readonly devices: readonly string[];
  /** Values that change when the disk is attached anew or resized. Readiness waits for them, and reruns. */
  readonly triggers: readonly (string | number)[];
  /** A bare expression for whether Muster made the disk to be formatted, and has never left it raw. */
  readonly isUnused?: string | undefined;
  readonly resource?: TerraformResource;
}

/** A host as its platform made it. Texts here are attribute values, as above. */
export interface Machine {
  readonly host: Host;
  /** Only where the deploy decides the name: a set's member, or an adopted machine. */
  readonly name?: string;
  /** Changes whenever the machine is replaced. */
  readonly id: string;
  /** What `adopt.id` is compared with, where that is not `id`. */
  readonly adoptionId?: string;
  /** Where no id tells: a bare expression for whether another tool made this machine and its disks. */
  readonly isAdopted?: string | undefined;
  /** A bare expression for a text that holds the `loginRecord` that the machine was made with, if it had one. */
  readonly loginRecord: string;
  readonly privateAddress: string;
  /** May turn out empty, where only the deploy can tell whether there is one. */
  readonly publicAddress?: string;
  readonly zone?: string;
  readonly disks: readonly AttachedDisk[];
  /** The platform's own steps, which run first. */
  readonly steps?: readonly Step[];
  /** Addresses of anything else that must exist before a login can work, such as firewall rules. */
  readonly reachableAfter?: readonly string[];
  /** The instance, server, VM or scale set. */
  readonly resource: TerraformResource;
}

export interface FirstBoot {
  readonly format: "cloud-init" | "ignition";
  /** A bare Terraform expression for the text. */
  readonly expression: string;
  /** Plain text to store with the machine when it is made; see `login-record.ts`. cloud-init's text ends with it. */
  readonly loginRecord: string;
}

/** Bare expressions for the two halves of a machine's SSH host key. */
export interface HostKey {
  readonly privateKey: string;
  readonly publicKey: string;
}

export interface BuildContext {
  readonly cluster: Cluster;
  /** A bare expression for the list of public keys, which is empty only if the profile brings its own. */
  readonly publicKeys: string;
  firstBoot(host: Host): FirstBoot;
  /** The address of the marker that changes with the host's `generation`, for `replace_triggered_by`. */
  generationMarker(host: Host): string;
}

/** What `constructs/<platform>/index.ts` exports as `builder`. */
export interface PlatformBuilder {
  /** The attributes of a machine's resource that the provider can change only by restarting it. */
  readonly restartsFor: readonly string[];
  provider(scope: Construct, cluster: Cluster): TerraformProvider;
  /** One machine for each of the cluster's hosts, in the same order. */
  machines(scope: Construct, context: BuildContext): Machine[];
}

/** For a profile that needs resources of its own. `constructs/<profile>/index.ts` exports it as `workload`. */
export interface Workload {
  providers?(scope: Construct, cluster: Cluster): TerraformProvider[];
  start(scope: Construct, cluster: Cluster): WorkloadBuild;
}

export interface WorkloadBuild {
  /** Undefined leaves the host to cloud-init. */
  firstBoot(host: Host, hostKey: HostKey | undefined): Omit<FirstBoot, "loginRecord"> | undefined;
  /** Whether the workload waits for this host itself, in place of the usual readiness. */
  waitsFor(host: Host): boolean;
  /** Returns the resource that exists once the workload is installed. */
  finish(machines: readonly Machine[], logins: Logins): TerraformResource;
}

/** How a live machine is logged in to. All but the address are bare expressions. */
export interface Login {
  /** What SSH dials, as an attribute's value. */
  readonly address: string;
  readonly user: string;
  /** Empty if it is not known. */
  readonly hostKey: string;
  /** What the machine was made with; see `readLoginRecord`. */
  readonly record: string;
}
