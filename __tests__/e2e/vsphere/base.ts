import type { PlanReading } from "../support/agreement";

/** The least that a file on vSphere says. */
export const base = {
  platform: "vsphere",
  image: "templates/rocky-9",
  ssh: { user: "rocky" },
  vsphere: { datacenter: "dc1", cluster: "compute", datastore: "ssd", network: "lab" },
};

export const staticAddresses = { subnet: "192.0.2.0/24", gateway: "192.0.2.1", nameservers: ["192.0.2.2"] };

export const planReading: PlanReading = {
  restartsFor: ["num_cpus", "num_cores_per_socket", "memory", "nested_hv_enabled", "extra_config", "enable_disk_uuid"],
  // A disk grows in a step of its own, which has the disk's size as its last trigger.
  correct(outcome, plan) {
    const sizeIn = (state: any) => state.triggers_replace.at(-1);
    const grown = plan.filter(
      ({ name, action, before, after }) =>
        name.endsWith("_size") && action === "replace" && sizeIn(before) !== sizeIn(after),
    );
    return { ...Object.fromEntries(grown.map(({ name }) => [name.replace(/_size$/, ""), "changed"])), ...outcome };
  },
};
