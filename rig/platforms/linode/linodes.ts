import * as v from "valibot";
import type { ApiRequest, ApiServer } from "../../api-server";
import { type Account, addressesOf, type Linode } from "./account";
import { planOf } from "./plans";
import { bodyOf, dottedLabel, found, labelOf, now, pageOf, refuseIf, refuseTakenLabel, tags } from "./protocol";
import { detach } from "./volumes";

/** The stand-in plays this one as a region without the Metadata service. */
export const REGION_WITHOUT_METADATA = "us-west";
const MAX_USER_DATA_BYTES = 65_535;

const label = labelOf(3, 64, dottedLabel);

// Deploying an image in the same call is left out: it boots the machine before any firewall can name it.
const newLinode = v.object({
  label,
  region: v.string(),
  type: v.string(),
  tags,
  image: v.optional(v.never("The stand-in creates only empty Linodes")),
  private_ip: v.optional(v.boolean()),
  disk_encryption: v.optional(v.picklist(["enabled", "disabled"]), "enabled"),
  interface_generation: v.optional(v.string(), "linode"),
  metadata: v.optional(v.object({ user_data: v.optional(v.pipe(v.string(), v.base64())) })),
});

export function createLinode(account: Account, wanted: v.InferOutput<typeof newLinode>): Linode {
  const userData = wanted.metadata?.user_data && Buffer.from(wanted.metadata.user_data, "base64");
  planOf(wanted.type);
  refuseTakenLabel(wanted.label, account.linodes.values());
  refuseIf(userData && userData.length > MAX_USER_DATA_BYTES, "User data is too long", "metadata.user_data");
  refuseIf(userData && wanted.region === REGION_WITHOUT_METADATA, "This region has no Metadata service", "region");
  refuseIf(
    wanted.private_ip && wanted.interface_generation !== "legacy_config",
    "Private addresses cannot be used with Linode interfaces",
    "private_ip",
  );
  refuseIf(
    account.linodes.size >= (account.context.faults.machineQuota ?? Infinity),
    "Account Limit reached. Please open a support ticket.",
  );

  const serial = account.nextAddress();
  const [third, fourth] = [Math.floor(serial / 250), (serial % 250) + 2];
  const linode: Linode = {
    id: account.nextId(),
    label: wanted.label,
    region: wanted.region,
    type: wanted.type,
    tags: wanted.tags ?? [],
    image: null,
    diskEncryption: wanted.disk_encryption,
    publicAddress: `198.18.${third}.${fourth}`,
    privateAddress: wanted.private_ip ? `192.168.${128 + third}.${fourth}` : undefined,
    userData: userData?.toString(),
    disks: new Map(),
    systems: new Map(),
    configs: new Map(),
  };
  account.linodes.set(linode.id, linode);
  account.record("linode_create", linode);
  return linode;
}

export function deleteLinode(account: Account, linode: Linode): void {
  linode.booted = undefined;
  account.sync(linode);
  for (const volume of account.volumes.values()) if (volume.linode_id === linode.id) detach(account, volume);
  for (const { devices } of account.firewalls.values()) {
    for (const [deviceId, linodeId] of devices) if (linodeId === linode.id) devices.delete(deviceId);
  }
  account.linodes.delete(linode.id);
  account.record("linode_delete", linode);
}

export function boot(account: Account, linode: Linode, configId?: number): void {
  linode.booted = linode.lastBooted = found(configId ? linode.configs.get(configId) : linode.lastBooted);
  account.sync(linode);
}

function describe(linode: Linode): object {
  const { vcpus, memory, disk } = planOf(linode.type);
  return {
    id: linode.id,
    label: linode.label,
    region: linode.region,
    type: linode.type,
    tags: linode.tags,
    image: linode.image,
    status: linode.booted ? "running" : "offline",
    ipv4: addressesOf(linode),
    specs: { vcpus, memory, disk },
    alerts: {},
    backups: { enabled: false, schedule: {} },
    watchdog_enabled: true,
    has_user_data: linode.userData !== undefined,
    disk_encryption: linode.diskEncryption,
    interface_generation: "legacy_config",
    created: now(),
    updated: now(),
  };
}

export function routeLinodes(api: ApiServer, account: Account): void {
  const path = "/v4/linode/instances";
  const action = (name: string, act: (linode: Linode, request: ApiRequest) => void): void =>
    api.route("POST", `${path}/:id/${name}`, (request) => {
      const linode = account.linode(request.param("id"));
      act(linode, request);
      account.record(`linode_${name}`, linode, linode.booted?.id);
      return { body: {} };
    });

  api.route("GET", path, (request) => pageOf(request, [...account.linodes.values()].map(describe)));
  api.route("POST", path, (request) => ({ body: describe(createLinode(account, bodyOf(request, newLinode))) }));
  api.route("GET", `${path}/:id`, (request) => ({ body: describe(account.linode(request.param("id"))) }));
  api.route("PUT", `${path}/:id`, (request) => {
    const linode = account.linode(request.param("id"));
    const changes = bodyOf(request, v.object({ label: v.optional(label), tags }));
    refuseTakenLabel(changes.label, account.linodes.values(), linode);
    return { body: describe(Object.assign(linode, changes)) };
  });
  api.route("DELETE", `${path}/:id`, (request) => {
    deleteLinode(account, account.linode(request.param("id")));
    return { body: {} };
  });
  api.route("GET", `${path}/:id/ips`, (request) => {
    const { publicAddress, privateAddress } = account.linode(request.param("id"));
    const privateAddresses = privateAddress ? [{ address: privateAddress }] : [];
    return { body: { ipv4: { public: [{ address: publicAddress }], private: privateAddresses, shared: [] } } };
  });

  for (const name of ["boot", "reboot"]) {
    action(name, (linode, request) => boot(account, linode, request.json<{ config_id?: number }>().config_id));
  }
  action("shutdown", (linode) => {
    linode.booted = undefined;
    account.sync(linode);
  });
  action("resize", (linode, request) => {
    const { type } = bodyOf(request, v.object({ type: v.string() }));
    refuseIf(usedMiB(linode) > planOf(type).disk, "Linode has allocated more disk than the new plan allows", "type");
    linode.type = type;
  });
}

export function usedMiB(linode: Linode): number {
  return [...linode.disks.values()].reduce((sum, disk) => sum + disk.size, 0);
}
