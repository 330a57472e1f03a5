import type { AttachedDisk, RigContext, RunningMachine } from "../../stand-in";
import { type Reference, refuse } from "./store";

export interface OsProfile {
  adminUsername: string;
  computerName?: string;
  computerNamePrefix?: string;
  customData?: string;
  linuxConfiguration: { disablePasswordAuthentication?: boolean; provisionVMAgent?: boolean; ssh: SshKeys };
}

interface SshKeys {
  publicKeys: { path: string; keyData: string }[];
}

export interface DiskSlot {
  lun: number;
  name?: string;
  caching?: string;
  createOption?: string;
  diskSizeGB?: number;
  managedDisk: Partial<Reference> & { storageAccountType?: string };
}

export interface StorageProfile {
  imageReference: Partial<Reference> & { offer?: string; version?: string; exactVersion?: string };
  osDisk: Omit<DiskSlot, "lun"> & { osType?: string };
  dataDisks?: DiskSlot[];
}

export type Login = Pick<RunningMachine, "loginKeys" | "userData">;

/** What lone machines and the members of scale sets have in common. */
export class Compute {
  /** Every machine that exists, running or not. */
  readonly machines = new Map<string, RunningMachine>();
  /** What `latest` resolves to. */
  imageVersion = 1;

  constructor(private readonly context: RigContext) {}

  /** How many more machines the subscription may have. */
  get room(): number {
    return (this.context.faults.machineQuota ?? Infinity) - this.machines.size;
  }

  run(machine: RunningMachine): void {
    this.machines.set(machine.id, machine);
    this.context.hosts.put(machine);
  }

  powerOff(machineId: string): void {
    this.context.hosts.remove(machineId);
  }

  remove(machineId: string): void {
    this.machines.delete(machineId);
    this.powerOff(machineId);
  }
}

export function refuseOverQuota(): never {
  const message = "Operation could not be completed as it results in exceeding approved Total Regional Cores quota.";
  return refuse("OperationNotAllowed", message, 409);
}

export function loginOf({ customData, linuxConfiguration }: OsProfile): Login {
  const userData = customData === undefined ? undefined : Buffer.from(customData, "base64");
  if (userData && userData.length > 65535) refuse("InvalidParameter", "Custom data must be at most 65535 bytes.");
  return { loginKeys: linuxConfiguration.ssh.publicKeys.map((key) => key.keyData), userData: userData?.toString() };
}

export function checkStorage(size: string, { osDisk, dataDisks = [] }: StorageProfile): void {
  const luns = dataDisks.map((disk) => disk.lun);
  if (new Set(luns).size < luns.length) refuse("InvalidParameter", "A disk at that LUN already exists.");
  const premium = [osDisk, ...dataDisks].some((disk) => disk.managedDisk.storageAccountType?.startsWith("Premium"));
  if (premium && /^Standard_[ADEF]\d+[ad]*(_v\d)?$/.test(size)) {
    refuse("InvalidParameter", `The VM size '${size}' does not support the storage account type 'Premium_LRS'.`);
  }
}

export function attachedDisk(id: string, lun: number, sizeGiB: number): AttachedDisk {
  return { id, sizeGiB, devicePaths: [`/dev/disk/azure/scsi1/lun${lun}`] };
}
