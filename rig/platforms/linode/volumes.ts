import * as v from "valibot";
import type { ApiRequest, ApiServer } from "../../api-server";
import { type Account, type Config, devicePathOf, type Linode, type Volume } from "./account";
import { bodyOf, found, labelOf, now, pageOf, refuseIf, refuseTakenLabel, tags } from "./protocol";

const SLOTS = ["sda", "sdb", "sdc", "sdd", "sde", "sdf", "sdg", "sdh"];

const label = labelOf(1, 32, /^[a-zA-Z]((?!--|__)[\w-])+$/);
const size = v.pipe(v.number(), v.integer(), v.minValue(10), v.maxValue(16_384));

const newVolume = v.object({
  label,
  size,
  tags,
  region: v.string(),
  linode_id: v.optional(v.number()),
  encryption: v.optional(v.picklist(["enabled", "disabled"]), "disabled"),
});

function freeSlotOf(linode: Linode, region: string): { config: Config; slot: string } {
  const config = linode.configs.size === 1 ? [...linode.configs.values()][0] : linode.lastBooted;
  const slot = SLOTS.find((name) => !config?.devices[name]);
  refuseIf(linode.region !== region, "The volume and the Linode must be in one region", "linode_id");
  refuseIf(!config, "Couldn't choose a configuration profile to add this volume to", "config_id");
  refuseIf(!slot, "The configuration profile has no free device slot", "config_id");
  return { config: found(config), slot: found(slot) };
}

function attach(volume: Volume, linode: Linode): void {
  refuseIf(volume.linode_id !== null, "Volume is already attached");
  const { config, slot } = freeSlotOf(linode, volume.region);
  config.devices[slot] = { volume_id: volume.id };
  volume.linode_id = linode.id;
}

export function detach(account: Account, volume: Volume): void {
  if (volume.linode_id === null) return;
  const linode = account.linode(volume.linode_id);
  for (const { devices } of linode.configs.values()) {
    for (const slot of SLOTS) if (devices[slot]?.volume_id === volume.id) devices[slot] = null;
  }
  volume.linode_id = null;
  account.sync(linode);
}

export function createVolume(account: Account, wanted: v.InferOutput<typeof newVolume>): Volume {
  refuseTakenLabel(wanted.label, account.volumes.values());
  const volume: Volume = { ...wanted, id: account.nextId(), tags: wanted.tags ?? [], linode_id: null };
  if (wanted.linode_id) attach(volume, account.linode(wanted.linode_id));
  account.volumes.set(volume.id, volume);
  showToHost(account, volume);
  return volume;
}

function showToHost(account: Account, volume: Volume): void {
  if (volume.linode_id !== null) account.sync(account.linode(volume.linode_id));
}

function describe(volume: Volume): object {
  return { ...volume, status: "active", filesystem_path: devicePathOf(volume), created: now(), updated: now() };
}

export function routeVolumes(api: ApiServer, account: Account): void {
  const path = "/v4/volumes";
  const change = (method: "POST" | "PUT", suffix: string, act: (volume: Volume, request: ApiRequest) => void): void =>
    api.route(method, `${path}/:id${suffix}`, (request) => {
      const volume = volumeOf(request);
      act(volume, request);
      showToHost(account, volume);
      return { body: describe(volume) };
    });
  const volumeOf = (request: ApiRequest): Volume => found(account.volumes.get(Number(request.param("id"))));

  api.route("GET", path, (request) => pageOf(request, [...account.volumes.values()].map(describe)));
  api.route("POST", path, (request) => ({ body: describe(createVolume(account, bodyOf(request, newVolume))) }));
  api.route("GET", `${path}/:id`, (request) => ({ body: describe(volumeOf(request)) }));
  api.route("DELETE", `${path}/:id`, (request) => {
    const volume = volumeOf(request);
    refuseIf(volume.linode_id !== null, "Volume must be detached before it is deleted");
    account.volumes.delete(volume.id);
    return { body: {} };
  });
  change("PUT", "", (volume, request) => {
    const changes = bodyOf(request, v.object({ label: v.optional(label), tags }));
    refuseTakenLabel(changes.label, account.volumes.values(), volume);
    Object.assign(volume, changes);
  });
  change("POST", "/attach", (volume, request) => {
    attach(volume, account.linode(bodyOf(request, v.object({ linode_id: v.number() })).linode_id));
  });
  change("POST", "/detach", (volume) => detach(account, volume));
  change("POST", "/resize", (volume, request) => {
    const wanted = bodyOf(request, v.object({ size }));
    refuseIf(wanted.size <= volume.size, "Volumes can only be resized up", "size");
    volume.size = wanted.size;
  });
}
