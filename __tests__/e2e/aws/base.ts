import { isInstanceStore } from "../../../model/platforms/aws/volumes";
import type { PlanReading } from "../support/agreement";

export const base = {
  platform: "aws",
  image: "Rocky-9-EC2-Base-*",
  size: "m7i.large",
  ssh: { user: "rocky", allowFrom: ["203.0.113.0/24"] },
  aws: { imageOwner: "792107900819" },
};

export const inExistingSubnet = { ...base, aws: { ...base.aws, subnets: ["subnet-0a1b2c3d"] } };

export const planReading: PlanReading = {
  restartsFor: ["instance_type", "user_data"],
  // Neither seeing to it that a running host runs nor a first record of its size is a change to it.
  correct: (outcome, plan, _, after) => {
    const changes = plan.filter(({ name }) => !/_(running|spot_size)$/.test(name));
    const isChanged = (id: string) => changes.some(({ name }) => name === id || name.startsWith(`${id}_`));
    // An instance store is no resource, so a plan shows only the end of the volume that it replaces.
    const stores = after.hosts.flatMap(({ disks }) => disks.filter(isInstanceStore));
    for (const { id } of stores) if (outcome[id] === "deleted") outcome[id] = "replaced";
    return Object.fromEntries(Object.entries(outcome).filter(([id]) => isChanged(id)));
  },
};
