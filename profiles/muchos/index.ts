import { withRole } from "../../model/cluster";
import { valueAt, type Layer } from "../../model/layers";
import type { Profile } from "../../model/profile";
import { ansible } from "../ansible";
import { checkMuchos } from "./checks";
import { deliver } from "./delivery";
import { muchosFiles, proxyOf } from "./files";
import { roles } from "./roles";
import { defaultMountRoot, muchosSettings } from "./settings";

/** Where Muchos's own inventory names a group otherwise than its role. */
const groupNames: Readonly<Record<string, string>> = { worker: "workers", zookeeper: "zookeepers" };

/** On a scale set Muchos mounts the disk itself. Anywhere else it expects to find it mounted. */
function defaultDisks(file: Layer, pool: string): Layer {
  const scaleSet = valueAt(file, ["pools", pool, "azure", "scaleSet"]) ?? valueAt(file, ["azure", "scaleSet"]);
  const isSet = file.platform === "azure" && scaleSet !== false;
  return { data1: { sizeGiB: 128, filesystem: "xfs", mount: isSet ? undefined : `${defaultMountRoot}1` } };
}

/** Hosts for Apache Fluo Muchos, which installs Hadoop, ZooKeeper and Accumulo. */
export const muchos: Profile = {
  name: "muchos",
  settings: muchosSettings,
  roles,
  defaults: ({ file }) => ({
    pools: {
      leader: {
        count: 1,
        roles: { namenode: 1, resourcemanager: 1, accumulomaster: 1, zookeeper: 1 },
        disks: defaultDisks(file, "leader"),
      },
      worker: { count: 3, roles: ["worker"], disks: defaultDisks(file, "worker") },
    },
  }),
  hostName: ansible.hostName,
  // Hadoop and Accumulo pick many ports as they run. Their web pages are reached through `muchos ssh`.
  ports: () => [{ purpose: "Hadoop, ZooKeeper and Accumulo", protocol: "all", from: ["cluster"] }],
  // `muchos sync` needs it on the proxy before it can install anything.
  cloudConfig: () => ({ packages: ["rsync"] }),
  check: checkMuchos,
  inventory(cluster, hosts) {
    const proxy = proxyOf(cluster, hosts);
    const groups = Object.keys(roles)
      .map((role) => [groupNames[role] ?? role, { hosts: withRole(hosts, role) }] as const)
      .filter(([, group]) => group.hosts.length > 0);
    return { groups: { proxy: { hosts: proxy ? [proxy] : [] }, ...Object.fromEntries(groups) } };
  },
  files: muchosFiles,
  deliver,
};
