export const base = {
  platform: "linode",
  image: "linode/debian12",
  size: "g6-standard-2",
  ssh: { user: "root", allowFrom: ["203.0.113.0/24"] },
  linode: { region: "us-ord" },
};
