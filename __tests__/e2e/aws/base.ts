export const base = {
  platform: "aws",
  image: "Rocky-9-EC2-Base-*",
  size: "m7i.large",
  ssh: { user: "rocky", allowFrom: ["203.0.113.0/24"] },
  aws: { imageOwner: "792107900819" },
};

export const inExistingSubnet = { ...base, aws: { ...base.aws, subnets: ["subnet-0a1b2c3d"] } };
