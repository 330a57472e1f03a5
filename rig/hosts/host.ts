import type { Result } from "../process";
import type { RunningMachine } from "../stand-in";
import type { System } from "./system";

/** Light hosts are cheap enough for large fleets. Real ones run systemd and cloud-init, behind the firewall. */
export type HostKind = "light" | "real";

/** One machine of either kind from power-on to power-off, through any reboots. */
export interface Host {
  readonly machine: RunningMachine;
  /** Its addresses or disks may have changed. */
  update(machine: RunningMachine): void;
  exec(script: string): Promise<Result>;
  dropSessions(): Promise<void>;
  powerOff(): Promise<void>;
}

/** What a host of either kind is given. */
export interface HostSite {
  /** The folder that it sees as /.disks. */
  readonly disks: string;
  /** Its boot disk, which is installed at the first call. */
  system(): Promise<System>;
  /** False for as long as a fault holds its first boot back. */
  mayBoot(): boolean;
}
