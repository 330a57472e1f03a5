import type { AttachedDisk, ListedDisk, RunningMachine } from "../../stand-in";

/** An instance as moto/account.py describes it. */
export interface Instance {
  readonly id: string;
  readonly name: string;
  readonly running: boolean;
  readonly addresses: readonly string[];
  readonly loginKeys: readonly string[];
  readonly userData: string;
  readonly xen: boolean;
  readonly instanceStoreGiB: number;
  readonly volumes: readonly (ListedDisk & { readonly device: string })[];
}

/** Xen shows a volume under the name that it was attached by. Nitro ignores that name, and shows its id. */
function disksOf({ id, xen, volumes, instanceStoreGiB }: Instance): AttachedDisk[] {
  const disks = volumes.map(({ id, sizeGiB, device }) => ({
    id,
    sizeGiB,
    devicePaths: [
      xen ? device.replace("/sd", "/xvd") : `/dev/disk/by-id/nvme-Amazon_Elastic_Block_Store_${id.replace("-", "")}`,
    ],
  }));
  if (instanceStoreGiB === 0) return disks;
  const store = xen ? "/dev/xvdb" : `/dev/disk/by-id/nvme-Amazon_EC2_NVMe_Instance_Storage_AWS${id.slice(2)}`;
  return [...disks, { id: `${id}-store`, sizeGiB: instanceStoreGiB, devicePaths: [store] }];
}

export function asRunningMachine(instance: Instance): RunningMachine {
  const { id, name, addresses, loginKeys, userData } = instance;
  return { id, name, addresses, loginKeys, userData: userData || undefined, disks: disksOf(instance) };
}
