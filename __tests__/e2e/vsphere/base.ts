/** The least that a file on vSphere says. */
export const base = {
  platform: "vsphere",
  image: "templates/rocky-9",
  ssh: { user: "rocky" },
  vsphere: { datacenter: "dc1", cluster: "compute", datastore: "ssd", network: "lab" },
};

export const staticAddresses = { subnet: "192.0.2.0/24", gateway: "192.0.2.1", nameservers: ["192.0.2.2"] };
