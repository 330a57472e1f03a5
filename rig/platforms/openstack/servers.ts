import { randomUUID } from "node:crypto";
import * as v from "valibot";
import { ApiError } from "../../api-server";
import { bootDevice, type Cloud, defaultZone, isBootVolume, type Port, type Server, type Volume } from "./cloud";
import { createPort, deletePort } from "./neutron";
import { shortText } from "./requests";

export const serverName = v.pipe(shortText, v.regex(/^\S(.*\S)?$/));
export const serverMetadata = v.pipe(
  v.record(v.pipe(v.string(), v.regex(/^[a-zA-Z0-9\-_:. ]{1,255}$/)), shortText),
  v.maxEntries(128),
);
export const serverTags = v.pipe(v.array(v.pipe(v.string(), v.regex(/^[^,/]{1,60}$/))), v.maxLength(50));
export const newServer = v.strictObject({
  name: serverName,
  flavorRef: v.string(),
  imageRef: v.optional(v.string()),
  key_name: v.optional(v.string()),
  availability_zone: v.optional(v.string()),
  config_drive: v.optional(v.boolean()),
  metadata: v.optional(serverMetadata),
  tags: v.optional(serverTags),
  user_data: v.optional(v.pipe(v.string(), v.maxLength(65535), v.base64())),
  security_groups: v.optional(v.array(v.strictObject({ name: v.string() }))),
  networks: v.array(v.strictObject({ uuid: v.optional(v.string()), port: v.optional(v.string()) })),
  block_device_mapping_v2: v.optional(
    v.strictTuple([
      v.strictObject({
        uuid: v.string(),
        source_type: v.literal("volume"),
        destination_type: v.literal("volume"),
        boot_index: v.literal(0),
        delete_on_termination: v.boolean(),
      }),
    ]),
  ),
});
type NewServer = v.InferOutput<typeof newServer>;

function freeVolume(cloud: Cloud, id: string): Volume {
  const volume = cloud.volumes.get(id, 400);
  if (volume.attachment)
    throw new ApiError(400, `Invalid volume: volume ${id} status must be available, but is in-use.`);
  return volume;
}

function freePort(cloud: Cloud, id: string): Port {
  const port = cloud.ports.get(id, 400);
  if (port.device_id) throw new ApiError(409, `Port ${id} is still in use.`);
  return port;
}

/** A server's `security_groups` reach only the ports that Nova makes. */
function createOwnPorts(cloud: Cloud, wanted: NewServer): Port[] {
  const security_groups = wanted.security_groups?.map(
    ({ name }) => (cloud.securityGroups.named(name) ?? cloud.securityGroups.get(name, 400)).id,
  );
  return wanted.networks
    .filter(({ port }) => !port)
    .map(({ uuid = "" }) => createPort(cloud, { network_id: uuid, security_groups }));
}

export function createServer(cloud: Cloud, wanted: NewServer, groupId?: string): Server {
  const { name, availability_zone: zone = defaultZone, metadata = {}, tags = [] } = wanted;
  if (!cloud.zones.has(zone)) throw new ApiError(400, "The requested availability zone is not available");
  const [mapping] = wanted.block_device_mapping_v2 ?? [];
  const bootVolume = mapping && freeVolume(cloud, mapping.uuid);
  if (bootVolume && !isBootVolume(bootVolume))
    throw new ApiError(400, `Block Device ${bootVolume.id} is not bootable.`);
  const references = {
    flavorId: cloud.flavors.get(wanted.flavorRef, 400).id,
    imageId: bootVolume ? undefined : cloud.images.get(wanted.imageRef ?? "", 400).id,
    keyPair: wanted.key_name ? cloud.keyPairs.get(wanted.key_name, 400) : undefined,
    groupId: groupId && cloud.serverGroups.get(groupId, 400).id,
  };
  const givenPorts = wanted.networks.flatMap(({ port }) => (port ? freePort(cloud, port) : []));
  const ownPorts = createOwnPorts(cloud, wanted);

  const server = cloud.servers.add({
    ...references,
    id: randomUUID(),
    name,
    zone,
    metadata,
    tags,
    status: "ACTIVE",
    created: new Date().toISOString(),
    userData: wanted.user_data && Buffer.from(wanted.user_data, "base64").toString(),
    ownPortIds: ownPorts.map((port) => port.id),
  });
  for (const port of [...givenPorts, ...ownPorts])
    Object.assign(port, { device_id: server.id, device_owner: `compute:${zone}`, status: "ACTIVE" });
  if (bootVolume)
    bootVolume.attachment = {
      serverId: server.id,
      device: bootDevice,
      deleteOnTermination: mapping.delete_on_termination,
    };
  cloud.syncHost(server.id);
  return server;
}

export function deleteServer(cloud: Cloud, server: Server): void {
  for (const port of cloud.portsOf(server)) {
    if (server.ownPortIds.includes(port.id)) deletePort(cloud, port);
    else Object.assign(port, { device_id: "", device_owner: "", status: "DOWN" });
  }
  for (const volume of cloud.volumesOf(server)) {
    if (volume.attachment?.deleteOnTermination) cloud.volumes.delete(volume.id);
    volume.attachment = undefined;
  }
  cloud.servers.delete(server.id);
  cloud.syncHost(server.id);
}

export function attachVolume(cloud: Cloud, server: Server, volumeId: string): Volume {
  const volume = freeVolume(cloud, volumeId);
  const taken = cloud.volumesOf(server).map(({ attachment }) => attachment?.device);
  const device = [..."bcdefghijklmnopqrstuvwxyz"]
    .map((letter) => `/dev/vd${letter}`)
    .find((name) => !taken.includes(name));
  if (!device)
    throw new ApiError(
      403,
      "The maximum allowed number of disk devices (26) to attach to a single instance has been exceeded.",
    );
  volume.attachment = { serverId: server.id, device, deleteOnTermination: false };
  cloud.syncHost(server.id);
  return volume;
}
