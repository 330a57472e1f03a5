import { parse } from "yaml";
import type { Cluster, Host } from "./cluster";
import { toYaml } from "./formats";
import { isLayer, mergeLayers, type Layer } from "./layers";
import { mountsCloudConfig } from "./mounts";
import { template } from "./templates";

let base: Layer | undefined;

/** Neither a blank nor a lone value takes the place of a list, which may hold the login or its keys. */
function combine(earlier: unknown, later: unknown): unknown {
  if (earlier === undefined || earlier === null) return later;
  if (later === null) return earlier;
  return Array.isArray(earlier) || Array.isArray(later) ? [earlier, later].flat() : later;
}

/** `users` as a list. cloud-init also takes names between commas, and a mapping by name. */
export function usersOf(users: unknown): unknown[] {
  if (!isLayer(users)) return [users ?? []].flat();
  return Object.entries(users).flatMap(([name, user]): unknown[] =>
    isLayer(user) ? [{ ...user, name }] : user ? [name] : [],
  );
}

/** The same settings in the forms that merge with Muster's. */
function inMergingForms({ user, users, ...others }: Layer): Layer {
  return {
    ...others,
    user: typeof user === "string" ? { name: user } : user,
    users: users ? usersOf(users) : undefined,
  };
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
    mountsCloudConfig(host),
    cluster.profile.cloudConfig?.(host, cluster),
    inMergingForms(cloudInit),
    own,
  ];
  return `#cloud-config\n${toYaml(mergeLayers(layers, combine))}`;
}
