import { parse } from "yaml";
import type { Cluster, Host } from "./cluster";
import { toYaml } from "./formats";
import { mergeLayers, type Layer } from "./layers";
import { template } from "./templates";

let base: Layer | undefined;

function appendLists(earlier: unknown, later: unknown): unknown {
  return Array.isArray(earlier) && Array.isArray(later) ? [...earlier, ...later] : later;
}

/** A host's first-boot data: Muster's defaults, the profile's, the user's, and last `own`, which nothing overrides. */
export function cloudConfig(cluster: Cluster, host: Host, publicKeys: readonly string[], own: Layer = {}): string {
  base ??= parse(template("cloud-config.yaml")) as Layer;
  const { ssh, domain, cloudInit } = host.settings;
  // A set's members share one text, so it cannot name any of them.
  const identity = cluster.platform.isSet?.(host.pool) ? {} : { hostname: host.name, fqdn: domain && host.fqdn };
  // A user's own `users` list would otherwise drop the default user, which is the login.
  const login = ssh.user === "root" ? { disable_root: false } : { user: { name: ssh.user }, users: ["default"] };
  const layers = [
    base,
    identity,
    login,
    { ssh_authorized_keys: publicKeys },
    cluster.profile.cloudConfig?.(host, cluster),
    cloudInit,
    own,
  ];
  return `#cloud-config\n${toYaml(mergeLayers(layers, appendLists))}`;
}
