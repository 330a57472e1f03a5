import type { ListedDisk, ListedMachine, StartStandIn } from "../../stand-in";
import { Account, allAddressesOf, type Linode, type Volume } from "./account";
import { firewallsOf, routeFirewalls } from "./firewalls";
import { boot, createLinode, deleteLinode, routeLinodes } from "./linodes";
import { planOf, routePlans } from "./plans";
import { EVENT_PAGE_SIZE, found, pageOf } from "./protocol";
import { createConfig, createDisk, routeSystems } from "./systems";
import { createVolume, routeVolumes } from "./volumes";
import { routeVpcs } from "./vpcs";

interface Settings {
  readonly image: string;
  readonly size: string;
  readonly linode: { readonly region: string };
}

function listMachine(linode: Linode): ListedMachine {
  return { id: String(linode.id), name: linode.label, addresses: allAddressesOf(linode) };
}

function listDisk(volume: Volume): ListedDisk {
  return { id: String(volume.id), sizeGiB: volume.size, machineId: volume.linode_id?.toString() };
}

/**
 * A Linode as one API call with an image leaves it: unencrypted, with a swap disk and no firewall. It has run for so
 * long that its boot event has expired, so the provider cannot tell which config it booted.
 */
function createOldLinode(account: Account, label: string): Linode {
  const { image, size: type, linode: settings } = account.context.settings() as Settings;
  const linode = createLinode(account, {
    label,
    type,
    region: settings.region,
    tags: ["made-elsewhere"],
    private_ip: true,
    disk_encryption: "disabled",
    interface_generation: "legacy_config",
  });
  const root = createDisk(account, linode, {
    label: "System Disk",
    size: planOf(type).disk - 512,
    filesystem: "ext4",
    image,
    authorized_keys: [account.context.publicKey],
  });
  const swap = createDisk(account, linode, { label: "512 MB Swap Image", size: 512, filesystem: "swap" });
  const config = createConfig(account, linode, {
    label: "My Disk Profile",
    kernel: "linode/grub2",
    root_device: "/dev/sda",
    devices: { sda: { disk_id: root.id }, sdb: { disk_id: swap.id } },
    helpers: { network: true },
    interfaces: [],
  });
  boot(account, linode, config.id);
  return linode;
}

/** The part of Linode's API v4 that the provider uses for Muster's resources. */
export const startStandIn: StartStandIn = async (context) => {
  const account = new Account(context);
  const api = await context.serve({ errorBody: (_status, reason, field) => ({ errors: [{ reason, field }] }) });
  routePlans(api);
  for (const route of [routeLinodes, routeSystems, routeVolumes, routeFirewalls, routeVpcs]) route(api, account);
  api.route("GET", "/v4/account/events", (request) => pageOf(request, account.events.values(), EVENT_PAGE_SIZE));
  api.route("GET", "/v4/account/events/:id", (request) => ({
    body: found(account.events.get(Number(request.param("id")))),
  }));

  return {
    env: { LINODE_URL: api.url, LINODE_API_VERSION: "v4", LINODE_TOKEN: "stand-in", LINODE_EVENT_POLL_MS: "50" },
    machines: async () => [...account.linodes.values()].map(listMachine),
    firewalls: async () => firewallsOf(account),
    disks: async () => [...account.volumes.values()].map(listDisk),
    leftovers: async () =>
      (["linodes", "volumes", "firewalls", "vpcs"] as const).flatMap((kind) =>
        [...account[kind].values()].map(({ label }) => `${kind.slice(0, -1)} ${label}`),
      ),
    // Linode updates an image under its old id, so its API shows no difference.
    publishNewerImage: async () => undefined,
    createMachine: async ({ name, diskSizeGiB }) => {
      const linode = createOldLinode(account, name);
      const volume = createVolume(account, {
        label: `volume-${linode.id}`,
        size: diskSizeGiB,
        region: linode.region,
        linode_id: linode.id,
        encryption: "disabled",
      });
      return { machine: listMachine(linode), disk: listDisk(volume) };
    },
    deleteMachine: async (machineId) => deleteLinode(account, account.linode(machineId)),
  };
};
