import { bastionOf, withRole, type Cluster, type LiveHost } from "../../model/cluster";
import { servicesOf } from "./roles";
import { azureProperties, scaleSetFiles, scaleSetsOf } from "./scale-sets";
import { muchosSettings } from "./settings";

export const propertiesPath = "conf/muchos.props";

type Properties = Readonly<Record<string, string | undefined>>;

/** The host from which Muchos runs Ansible. */
export function proxyOf(cluster: Cluster, hosts: readonly LiveHost[]): LiveHost | undefined {
  const bastion = bastionOf(cluster);
  return hosts.find(({ host }) => host === bastion) ?? hosts[0];
}

/** Muchos splits each line on single spaces, and takes the second field for the address inside the cluster. */
function renderHosts(hosts: readonly LiveHost[]): string {
  return hosts
    .map(
      ({ name, privateAddress, publicAddress }) =>
        `${[name, privateAddress, publicAddress].filter(Boolean).join(" ")}\n`,
    )
    .join("");
}

/** Muchos has one list of data folders for all hosts. It makes any that is not a mount. */
function existingProperties(cluster: Cluster): Properties {
  const { mountRoot } = muchosSettings.of(cluster);
  const mounts = withRole(cluster.hosts, "worker")[0]?.disks.flatMap(({ settings }) => settings.mount ?? []) ?? [];
  const folders = mounts.length > 0 ? mounts : [`${mountRoot}1`];
  return {
    mount_root: mountRoot,
    data_dirs: folders.join(","),
    metrics_drive_ids: folders.map((folder) => folder.slice(1).replaceAll("/", "-")).join(","),
  };
}

function renderSection([name, properties]: [string, Properties]): string {
  const lines = Object.entries(properties).flatMap(([key, value]) =>
    value === undefined ? [] : `${`${key} = ${value}`.trim()}\n`,
  );
  return `[${name}]\n${lines.join("")}`;
}

export function muchosFiles(cluster: Cluster, liveHosts: readonly LiveHost[]): Record<string, string> {
  const proxy = proxyOf(cluster, liveHosts);
  const hosts = proxy ? [proxy, ...liveHosts.filter((live) => live !== proxy)] : [];
  const sets = scaleSetsOf(cluster);
  const type = sets.length > 0 ? "azure" : "existing";
  const loneProxy = proxy && !sets.includes(proxy.host.pool) ? proxy.name : "";
  const sections: Record<string, Properties> = {
    general: {
      cluster_type: type,
      cluster_user: proxy?.user,
      proxy_hostname: proxy?.name,
      hdfs_ha: muchosSettings.of(cluster).hdfsHa ? "True" : "False",
    },
    [type]: type === "azure" ? azureProperties(cluster, loneProxy) : existingProperties(cluster),
    nodes: Object.fromEntries(hosts.map(({ name, host }) => [name, servicesOf(host).join(",")])),
  };
  return {
    [`conf/hosts/${cluster.name}`]: renderHosts(hosts),
    [propertiesPath]: Object.entries(sections).map(renderSection).join("\n"),
    ...(type === "azure" && scaleSetFiles(cluster, sets, liveHosts)),
  };
}
