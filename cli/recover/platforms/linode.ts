// Labels are unique within an account, and carry the cluster's name.
import { type Cloud, type Finder, holds, onlyOne, oursIf, type PlatformRecovery, type Values } from "../finder";

const instance = "linode_instance";

/** `kind` is such as `volumes`, which names both the data source and its list. */
async function listed(cloud: Cloud, kind: string, name: string, value: string | number): Promise<Values[]> {
  return (await cloud.read(`linode_${kind}`, { filter: [{ name, values: [String(value)] }] }))?.[kind] ?? [];
}

function byLabel(kind: string, judge?: Finder["judge"]): Finder {
  return {
    needs: ["label"],
    id: async ({ label }, cloud) => onlyOne((await listed(cloud, kind, "label", label)).map(({ id }) => id)),
    judge,
  };
}

function partOfLinode(list: "disk" | "config"): Finder {
  return {
    needs: ["linode_id", "label"],
    async id({ linode_id, label }, cloud) {
      const [linode] = await listed(cloud, "instances", "id", linode_id);
      const part = (linode?.[list] as Values[] | undefined)?.find((each) => each.label === label);
      return part && `${linode_id},${part.id}`;
    },
  };
}

function markOf({ comments }: Values): string {
  return comments?.split("\n")[0] ?? "";
}

/** Only its config says whose a Linode is. One without a config has never run. */
const judgeLinode: Finder["judge"] = ({ config }, _, cloud) => {
  const marks = cloud.planned("linode_instance_config").map(markOf);
  return oursIf(((config ?? []) as Values[]).every((each) => markOf(each) !== "" && marks.includes(markOf(each))));
};

export const linode: PlatformRecovery = {
  provider: "linode",
  notFound: /non-existent remote object/,
  finders: {
    [instance]: byLabel("instances", judgeLinode),
    linode_instance_disk: partOfLinode("disk"),
    linode_instance_config: {
      ...partOfLinode("config"),
      // Booting is the last part of making it, and no later deploy boots it.
      judge: ({ booted }) => (booted ? "ours" : "unfinished"),
    },
    linode_volume: byLabel("volumes", ({ linode_id }, _, cloud) =>
      oursIf(!linode_id || holds(cloud, instance, linode_id)),
    ),
    linode_firewall: byLabel("firewalls", ({ linodes }, _, cloud) =>
      oursIf((linodes ?? []).every((id: number) => holds(cloud, instance, id))),
    ),
    linode_firewall_device: {
      needs: ["firewall_id", "entity_id"],
      async id({ firewall_id, entity_id }, cloud) {
        const devices: Values[] = (await cloud.read("linode_firewall", { id: firewall_id }))?.devices ?? [];
        const device = devices.find((each) => each.entity_id === entity_id);
        return device && `${firewall_id},${device.id}`;
      },
    },
    linode_vpc: byLabel("vpcs"),
    linode_vpc_subnet: {
      needs: ["vpc_id", "label"],
      async id({ vpc_id, label }, cloud) {
        const subnets: Values[] = (await cloud.read("linode_vpc_subnets", { vpc_id }))?.vpc_subnets ?? [];
        const subnet = subnets.find((each) => each.label === label);
        return subnet && `${vpc_id},${subnet.id}`;
      },
    },
  },
};
