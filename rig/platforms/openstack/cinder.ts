import { randomUUID } from "node:crypto";
import * as v from "valibot";
import { ApiError, type ApiReply, type ApiRequest } from "../../api-server";
import { type Cloud, defaultZone, isBootVolume, type Volume } from "./cloud";
import { accepted, act, bodyOf, microversion, type Route, shortText } from "./requests";

const size = v.pipe(v.number(), v.integer(), v.minValue(1));
const volumeChange = v.strictObject({
  name: v.optional(shortText),
  description: v.optional(shortText),
  metadata: v.optional(v.record(v.pipe(shortText, v.nonEmpty()), shortText)),
});
const newVolume = v.strictObject({
  ...volumeChange.entries,
  size,
  imageRef: v.optional(v.string()),
  volume_type: v.optional(shortText),
  availability_zone: v.optional(v.string()),
});

export function createVolume(cloud: Cloud, { imageRef, ...wanted }: v.InferOutput<typeof newVolume>): Volume {
  const { availability_zone = defaultZone, volume_type = "__DEFAULT__", metadata = {} } = wanted;
  if (!cloud.zones.has(availability_zone))
    throw new ApiError(400, `Availability zone '${availability_zone}' is invalid.`);
  const image = imageRef === undefined ? undefined : cloud.images.get(imageRef, 400);
  if (image && wanted.size < image.min_disk) {
    throw new ApiError(
      400,
      `Volume size ${wanted.size}GB cannot be smaller than the image minDisk size ${image.min_disk}GB.`,
    );
  }
  const volume_image_metadata = image && { image_id: image.id };
  return cloud.volumes.add({
    ...wanted,
    id: randomUUID(),
    availability_zone,
    volume_type,
    metadata,
    volume_image_metadata,
  });
}

function shown({ attachment, ...volume }: Volume): object {
  return {
    ...volume,
    status: attachment ? "in-use" : "available",
    bootable: String(isBootVolume(volume)),
    // Some clouds add this to the user's own metadata, which then shows as drift.
    metadata: { ...volume.metadata, ...(attachment && { attached_mode: "rw" }) },
    attachments: attachment
      ? [{ id: volume.id, volume_id: volume.id, server_id: attachment.serverId, device: attachment.device }]
      : [],
  };
}

function extend(cloud: Cloud, volume: Volume, request: ApiRequest): ApiReply {
  const { new_size } = bodyOf(request, "os-extend", v.strictObject({ new_size: size }));
  if (volume.attachment && microversion(request) < 42) {
    throw new ApiError(
      400,
      `Invalid volume: Volume ${volume.id} status must be 'available' to extend, currently in-use.`,
    );
  }
  if (new_size <= volume.size) {
    throw new ApiError(
      400,
      `New size for extend must be greater than current size. (current: ${volume.size}, extended: ${new_size}).`,
    );
  }
  volume.size = new_size;
  cloud.syncHost(volume.attachment?.serverId);
  return accepted;
}

function retype(volume: Volume, request: ApiRequest): ApiReply {
  const { new_type, migration_policy } = bodyOf(
    request,
    "os-retype",
    v.strictObject({ new_type: shortText, migration_policy: v.string() }),
  );
  // Types are taken to sit on different back ends. Cinder then accepts a retype that may not migrate, and drops it.
  if (migration_policy === "on-demand") volume.volume_type = new_type;
  return accepted;
}

export function serveCinder(route: Route, cloud: Cloud): void {
  const volumeIn = (request: ApiRequest): Volume => cloud.volumes.get(request.param("id"));

  route("POST", "/volumes", (request) => ({
    status: 202,
    body: { volume: shown(cloud.startMaking(createVolume(cloud, bodyOf(request, "volume", newVolume)))) },
  }));
  route("GET", "/volumes/detail", ({ query }) => {
    // The filter is a Python dictionary, such as {'team':'data'}.
    const wanted = [...(query.get("metadata") ?? "").matchAll(/'([^']*)':\s*'([^']*)'/g)];
    const matches = ({ metadata }: Volume): boolean => wanted.every(([, key = "", value]) => metadata[key] === value);
    return { body: { volumes: cloud.volumes.matching(query, ["metadata"]).filter(matches).map(shown) } };
  });
  route("GET", "/volumes/:id", (request) => {
    const volume = volumeIn(request);
    return { body: { volume: { ...shown(volume), ...(cloud.isBeingMade(volume) && { status: "creating" }) } } };
  });
  route("PUT", "/volumes/:id", (request) => ({
    body: { volume: shown(Object.assign(volumeIn(request), bodyOf(request, "volume", volumeChange))) },
  }));
  route("POST", "/volumes/:id/action", (request) =>
    act(request, {
      "os-extend": () => extend(cloud, volumeIn(request), request),
      "os-retype": () => retype(volumeIn(request), request),
    }),
  );
  route("DELETE", "/volumes/:id", (request) => {
    const volume = volumeIn(request);
    if (volume.attachment)
      throw new ApiError(400, "Invalid volume: Volume status must be available and must not be attached.");
    cloud.volumes.delete(volume.id);
    return accepted;
  });
}
