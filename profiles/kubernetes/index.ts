import { isOnlyBastion } from "../../model/bastion";
import { representatives, withRole, type Cluster } from "../../model/cluster";
import type { Profile, ProfilePort } from "../../model/profile";
import type { Report } from "../../model/report";
import { defaultRootDisk } from "../root-disk";
import { checkConsul, consulSteps } from "./consul";
import { kubernetesSettings } from "./settings";

function ports(cluster: Cluster): ProfilePort[] {
  const from = ["cluster"];
  const hasConsul = kubernetesSettings.of(cluster).consul.join.length > 0;
  return [
    {
      purpose: "Kubernetes API",
      protocol: "tcp",
      ports: ["6443"],
      from: ["cluster", "clients"],
      roles: ["control-plane"],
    },
    { purpose: "etcd", protocol: "tcp", ports: ["2379-2380"], from, roles: ["etcd"] },
    { purpose: "kubelet", protocol: "tcp", ports: ["10250"], from },
    { purpose: "VXLAN overlay", protocol: "udp", ports: ["4789", "8472"], from },
    { purpose: "node ports", protocol: "tcp", ports: ["30000-32767"], from },
    { purpose: "node ports", protocol: "udp", ports: ["30000-32767"], from },
    ...(hasConsul ? (["tcp", "udp"] as const) : []).map((protocol) => ({
      purpose: "Consul gossip",
      protocol,
      ports: ["8301"],
      from,
    })),
  ];
}

function check(cluster: Cluster, report: Report): void {
  for (const role of ["control-plane", "etcd"]) {
    if (withRole(cluster.hosts, role).length > 0) continue;
    report.error(cluster, "pools", `no host has the role ${role}. Add a pool named master, or give a pool that role.`);
  }
  const etcdMembers = withRole(cluster.hosts, "etcd");
  if (etcdMembers[0] && etcdMembers.length % 2 === 0) {
    report.warn(
      etcdMembers[0].pool,
      "count",
      `Kubespray refuses ${etcdMembers.length} etcd members. Make their number odd.`,
    );
  }
  for (const host of representatives(cluster)) {
    const { rootSizeGiB = 0 } = kubernetesSettings.of(host);
    const { sizeGiB = Infinity } = host.settings.rootDisk;
    if (rootSizeGiB <= sizeGiB) continue;
    const remedy = "Raise it, or lower kubernetes.rootSizeGiB.";
    report.error(host, "rootDisk.sizeGiB", `is smaller than the root file system of ${rootSizeGiB} GiB. ${remedy}`);
  }
  checkConsul(cluster, report);
}

/** Machines for Kubespray. */
export const kubernetes: Profile = {
  name: "kubernetes",
  settings: kubernetesSettings,
  roles: { "control-plane": { quorum: "control plane" }, etcd: { stateful: true, quorum: "etcd" }, node: {} },
  defaults: ({ file }) => ({
    roles: ["node"],
    pools: {
      master: {
        count: 1,
        roles: ["control-plane", "etcd"],
        rootDisk: defaultRootDisk(file, 50),
        kubernetes: { rootSizeGiB: 40 },
      },
      node: { count: 2, rootDisk: defaultRootDisk(file, 35), kubernetes: { rootSizeGiB: 20 } },
    },
  }),
  hostName: ({ pool, number }) => `${pool}${String(number).padStart(2, "0")}`,
  ports,
  cloudConfig(host) {
    const { rootSizeGiB } = kubernetesSettings.of(host);
    if (rootSizeGiB === undefined) return {};
    const content = `GROWPART=true\nROOT_SIZE=${rootSizeGiB}G\n`;
    return {
      write_files: [{ path: "/etc/sysconfig/docker-storage-setup", owner: "root:root", permissions: "0644", content }],
    };
  },
  steps: (host, cluster) => (isOnlyBastion(host) ? [] : consulSteps(cluster)),
  check,
  inventory: (_, hosts) => ({
    groups: {
      kube_control_plane: { hosts: withRole(hosts, "control-plane") },
      etcd: { hosts: withRole(hosts, "etcd") },
      kube_node: { hosts: withRole(hosts, "node") },
      k8s_cluster: { children: ["kube_control_plane", "kube_node"] },
    },
    // Without a name of its own, Kubespray numbers etcd members by position, which shifts when one retires.
    hostVars: ({ host, privateAddress }) => ({
      ip: privateAddress,
      etcd_member_name: host.roles.includes("etcd") ? host.name : undefined,
    }),
  }),
};
