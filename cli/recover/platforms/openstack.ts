// Names need not be unique here. Groups and volumes carry the environment's mark, and the rest hangs on those.
import { environmentTag } from "../../../model/environment-tag";
import { type Cloud, holds, onlyOne, oursIf, type PlatformRecovery, type Values } from "../finder";

const server = "openstack_compute_instance_v2";

async function idOf(cloud: Cloud, type: string, args: Values): Promise<string | undefined> {
  return (await cloud.read(type, args))?.id;
}

export const openstack: PlatformRecovery = {
  provider: "openstack",
  notFound: /non-existent remote object|no results|No (Security Group|openstack_\w+) found|Could not find any/i,
  finders: {
    openstack_networking_secgroup_v2: {
      needs: ["name", "description"],
      id: ({ name, description }, cloud) => idOf(cloud, "openstack_networking_secgroup_v2", { name, description }),
    },
    openstack_networking_secgroup_rule_v2: {
      needs: ["security_group_id"],
      async id(wanted, cloud) {
        // It admits a group that does not exist yet.
        if (!wanted.remote_ip_prefix && !wanted.remote_group_id) return undefined;
        const refusal = await cloud.refusalOf("openstack_networking_secgroup_rule_v2", wanted);
        return refusal?.match(/Rule id is ([\w-]+)/)?.[1];
      },
    },
    openstack_compute_keypair_v2: {
      needs: ["name", "public_key"],
      id: ({ name }) => name,
      judge: (found, wanted) => oursIf(found.public_key.trim() === wanted.public_key.trim()),
    },
    openstack_compute_servergroup_v2: {
      needs: ["name"],
      id: ({ name }, cloud) => idOf(cloud, "openstack_compute_servergroup_v2", { name }),
      judge: ({ members }, _, cloud) => oursIf((members ?? []).every((id: string) => holds(cloud, server, id))),
    },
    openstack_networking_port_v2: {
      needs: ["name", "network_id"],
      async id({ name, network_id }, cloud) {
        const security_group_ids = cloud.held("openstack_networking_secgroup_v2").map(({ id }) => id);
        if (security_group_ids.length === 0) return undefined;
        const ports = await cloud.read("openstack_networking_port_ids_v2", { name, network_id, security_group_ids });
        // A port is listed once for each group that it is in.
        return onlyOne([...new Set<string>(ports?.ids)]);
      },
    },
    openstack_networking_floatingip_v2: {
      needs: ["port_id"],
      id: ({ port_id }, cloud) => idOf(cloud, "openstack_networking_floatingip_v2", { port_id }),
    },
    openstack_blockstorage_volume_v3: {
      needs: ["name", "metadata"],
      id: ({ name, metadata }, cloud) =>
        idOf(cloud, "openstack_blockstorage_volume_v3", {
          name,
          metadata: { [environmentTag]: metadata[environmentTag] },
        }),
      // A cloud may be set to ignore that filter.
      judge: (found, wanted) => oursIf(found.metadata?.[environmentTag] === wanted.metadata[environmentTag]),
    },
    [server]: {
      needs: ["network"],
      async id({ network: [{ port }] }, cloud) {
        return port && ((await cloud.read("openstack_networking_port_v2", { port_id: port }))?.device_id || undefined);
      },
    },
    openstack_compute_volume_attach_v2: {
      needs: ["instance_id", "volume_id"],
      id: ({ instance_id, volume_id }) => `${instance_id}/${volume_id}`,
    },
  },
};
