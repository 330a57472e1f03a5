export const base = {
  platform: "openstack",
  image: "Rocky 9",
  size: "m1.large",
  ssh: { user: "rocky", allowFrom: ["203.0.113.0/24"] },
  openstack: { network: "tenant-net" },
};
