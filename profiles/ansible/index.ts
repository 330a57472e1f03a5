import { withRole } from "../../model/cluster";
import type { Profile } from "../../model/profile";
import { groupName } from "../inventory";

/** Plain machines: no ports of its own, and a group for each role that the file makes up. */
export const ansible: Profile = {
  name: "ansible",
  defaults: () => ({ pools: { node: {} } }),
  hostName: ({ cluster, pool, number }) => `${cluster.replaceAll("_", "-")}-${pool}-${number}`,
  ports: () => [],
  inventory(cluster, hosts) {
    const groups = Object.fromEntries(
      [...new Set(cluster.hosts.flatMap(({ roles }) => roles))].map((role) => [
        groupName(role),
        { hosts: withRole(hosts, role) },
      ]),
    );
    return { groups };
  },
};
