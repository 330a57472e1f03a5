import type { RigContext } from "../../stand-in";
import { found, now } from "./protocol";
import type { RuleSet } from "./firewalls";

export interface Disk {
  id: number;
  label: string;
  size: number;
  filesystem: string;
  status: "ready";
  created: string;
  updated: string;
}

export type Device = { disk_id?: number | null; volume_id?: number | null } | null;

export interface Config {
  id: number;
  label: string;
  kernel: string;
  root_device: string;
  devices: Record<string, Device>;
  helpers: Record<string, boolean>;
  interfaces: VpcInterface[];
}

export interface VpcInterface {
  id: number;
  vpc_id: number;
  subnet_id: number;
  ipv4: { vpc: string; nat_1_1: string };
}

export interface Subnet {
  id: number;
  label: string;
  ipv4: string;
}

export interface Vpc {
  id: number;
  label: string;
  region: string;
  subnets: Map<number, Subnet>;
}

/** What an image put on a disk. */
export interface System {
  image: string;
  loginKeys: string[];
}

export interface Linode {
  id: number;
  label: string;
  region: string;
  type: string;
  tags: string[];
  image: string | null;
  diskEncryption: string;
  publicAddress: string;
  privateAddress?: string;
  userData?: string;
  disks: Map<number, Disk>;
  systems: Map<number, System>;
  configs: Map<number, Config>;
  /** Present while it runs. */
  booted?: Config;
  lastBooted?: Config;
}

export interface Volume {
  id: number;
  label: string;
  region: string;
  size: number;
  tags: string[];
  encryption: string;
  linode_id: number | null;
}

export interface Firewall {
  id: number;
  label: string;
  tags: string[];
  rules: RuleSet;
  /** Linode ids by device id. */
  devices: Map<number, number>;
}

export interface AccountEvent {
  id: number;
  action: string;
  status: "finished";
  created: string;
  entity: { id: number; type: "linode"; label: string };
  secondary_entity: { id: number } | null;
}

export function devicePathOf(volume: Volume): string {
  return `/dev/disk/by-id/scsi-0Linode_Volume_${volume.label}`;
}

/** Everything that the imitated account holds. Each job finishes at once. */
export class Account {
  readonly linodes = new Map<number, Linode>();
  readonly volumes = new Map<number, Volume>();
  readonly firewalls = new Map<number, Firewall>();
  readonly vpcs = new Map<number, Vpc>();
  readonly events = new Map<number, AccountEvent>();
  private lastId = 41_000_000;
  private addressCount = 0;

  constructor(readonly context: RigContext) {}

  nextId(): number {
    return (this.lastId += 7);
  }

  /** Addresses are never reused, so that a stale one shows. */
  nextAddress(): number {
    return this.addressCount++;
  }

  linode(id: string | number): Linode {
    return found(this.linodes.get(Number(id)));
  }

  record(action: string, linode: Linode, secondaryId?: number): void {
    const id = this.nextId();
    this.events.set(id, {
      id,
      action,
      status: "finished",
      created: now(),
      entity: { id: linode.id, type: "linode", label: linode.label },
      secondary_entity: secondaryId === undefined ? null : { id: secondaryId },
    });
  }

  /** Tells the test hosts what the Linode is now. It sees only the volumes in the config that it booted. */
  sync(linode: Linode): void {
    const devices = linode.booted?.devices ?? {};
    const systemDiskId = devices.sda?.disk_id ?? 0;
    const system = linode.systems.get(systemDiskId);
    if (!system) return this.context.hosts.remove(String(linode.id));
    // As on Linode, a custom image has no cloud-init unless its maker says so.
    const cloudInit = !system.image.startsWith("private/");
    this.context.hosts.put({
      id: String(linode.id),
      name: linode.label,
      addresses: allAddressesOf(linode),
      loginKeys: system.loginKeys,
      userData: cloudInit ? linode.userData : undefined,
      cloudInit,
      systemDiskId: String(systemDiskId),
      disks: Object.values(devices)
        .flatMap((device) => this.volumes.get(device?.volume_id ?? 0) ?? [])
        .map((volume) => ({ id: String(volume.id), sizeGiB: volume.size, devicePaths: [devicePathOf(volume)] })),
    });
  }
}

/** With those in a VPC, which the API does not list with the Linode. */
export function allAddressesOf(linode: Linode): string[] {
  return [...addressesOf(linode), ...(linode.booted?.interfaces ?? []).map(({ ipv4 }) => ipv4.vpc)];
}

/** Linode promises no order, so neighbours differ in which address comes first. */
export function addressesOf(linode: Linode): string[] {
  const addresses = [linode.publicAddress, ...(linode.privateAddress ? [linode.privateAddress] : [])];
  return Number(linode.publicAddress.split(".")[3]) % 2 === 0 ? addresses : addresses.reverse();
}
