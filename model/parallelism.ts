import type { Cluster } from "./cluster";

const terraformDefault = 10;

/** Enough for every machine and disk to be made at once, as far as the platform's rate limits allow. */
export function parallelismOf({ hosts, platform }: Cluster): number {
  const operations = hosts.reduce((sum, { disks }) => sum + 2 + disks.length, terraformDefault);
  return Math.min(operations, platform.maxParallelism);
}
