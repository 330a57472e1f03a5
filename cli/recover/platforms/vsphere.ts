// Ids are inventory paths. A machine's notes name its environment, and a disk's path does.
import type { Cloud, PlatformRecovery, Values } from "../finder";

function datacenterOf(cloud: Cloud): string {
  return cloud.lookedUp("vsphere_datacenter")[0]?.name;
}

function lastLine({ annotation }: Values): string | undefined {
  return (annotation as string | null)?.split("\n").at(-1);
}

export const vsphere: PlatformRecovery = {
  provider: "vsphere",
  notFound: /non-existent remote object|not found/,
  finders: {
    vsphere_folder: { needs: ["path"], id: ({ path }, cloud) => `/${datacenterOf(cloud)}/vm/${path}` },
    vsphere_virtual_disk: {
      needs: ["datastore", "vmdk_path"],
      id: ({ datacenter, datastore, vmdk_path }) =>
        JSON.stringify({ virtual_disk_path: `/${datacenter}/[${datastore}]${vmdk_path}` }),
    },
    vsphere_virtual_machine: {
      needs: ["folder", "name"],
      id: ({ folder, name }, cloud) => `/${datacenterOf(cloud)}/vm/${folder}/${name}`,
      judge(found, wanted, cloud) {
        const isOff = found.power_state === "off";
        if (lastLine(found) === lastLine(wanted)) return isOff ? "unfinished" : "ours";
        // A clone gets its notes in a second step. Before that, only the cluster's own folder speaks for it.
        const isBareClone = isOff && !lastLine(found)?.startsWith("Managed by Muster");
        return isBareClone && cloud.held("vsphere_folder").length > 0 ? "unfinished" : "foreign";
      },
    },
    vsphere_compute_cluster_vm_anti_affinity_rule: {
      needs: ["compute_cluster_id", "name", "virtual_machine_ids"],
      id({ compute_cluster_id, name }, cloud) {
        const cluster = cloud.lookedUp("vsphere_compute_cluster").find(({ id }) => id === compute_cluster_id);
        return JSON.stringify({ compute_cluster_path: `/${datacenterOf(cloud)}/host/${cluster?.name}`, name });
      },
      judge: (found, wanted) =>
        found.virtual_machine_ids.every((id: string) => wanted.virtual_machine_ids.includes(id)) ? "ours" : "foreign",
    },
    vsphere_content_library: {
      needs: ["name"],
      id: async ({ name }, cloud) => (await cloud.read("vsphere_content_library", { name }))?.id,
    },
    vsphere_content_library_item: {
      needs: ["library_id", "name"],
      id: async ({ library_id, name }, cloud) =>
        (await cloud.read("vsphere_content_library_item", { library_id, name, type: "ovf" }))?.id,
      // Nothing tells whether its upload ended.
      judge: () => "unfinished",
    },
  },
};
