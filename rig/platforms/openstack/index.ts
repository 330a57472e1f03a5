import type { ListedDisk, ListedMachine, MachineToAdopt, RigContext, StartStandIn } from "../../stand-in";
import { Catalog, valuesOf } from "./catalog";
import { createVolume, serveCinder } from "./cinder";
import { Cloud, isBootVolume, type Server, type Volume } from "./cloud";
import type { Collection, Stored } from "./collection";
import { firewallsOf } from "./firewalls";
import { publishImage, serveGlance } from "./glance";
import { credential, endpoints, serveKeystone } from "./keystone";
import { serveNeutron } from "./neutron";
import { serveNova } from "./nova";
import { service } from "./requests";
import { attachVolume, createServer, deleteServer } from "./servers";

function listedMachine(cloud: Cloud, server: Server): ListedMachine {
  return { id: server.id, name: server.name, addresses: cloud.addressesOf(server) };
}

function listedDisk({ id, size, attachment }: Volume): ListedDisk {
  return { id, sizeGiB: size, machineId: attachment?.serverId };
}

/** A server as plain Terraform makes one: a boot volume of its own, and a port that Nova makes. */
function createForeignServer(cloud: Cloud, context: RigContext, { name }: MachineToAdopt): Server {
  const settings = context.settings();
  const idOf = (collection: Collection<Stored>, key: string, fallback = ""): string =>
    collection.named(valuesOf(settings, key)[0] ?? fallback)?.id ?? "";

  const bootVolume = createVolume(cloud, { name, size: 50, imageRef: idOf(cloud.images, "image") });
  const keyPair = cloud.keyPairs.add({
    id: "foreign",
    name: "foreign",
    public_key: context.publicKey,
    preexisting: true,
  });
  return createServer(cloud, {
    name,
    flavorRef: idOf(cloud.flavors, "size", "m1.large"),
    key_name: keyPair.id,
    user_data: Buffer.from("#cloud-config\n{}\n").toString("base64"),
    networks: [{ uuid: idOf(cloud.networks, "network") }],
    block_device_mapping_v2: [
      {
        uuid: bootVolume.id,
        source_type: "volume",
        destination_type: "volume",
        boot_index: 0,
        delete_on_termination: false,
      },
    ],
  });
}

export const startStandIn: StartStandIn = async (context) => {
  const cloud = new Cloud(context.hosts, context.faults);
  const catalog = new Catalog(cloud);
  const api = await context.serve({ errorBody: (code, message) => ({ error: { code, message } }) });

  serveKeystone(api, () => {
    catalog.stock(context.settings());
    return catalog.regions;
  });
  serveGlance(service(api, `${endpoints.image}/v2`), cloud);
  serveNeutron(service(api, `${endpoints.network}/v2.0`), cloud);
  serveCinder(service(api, endpoints.volumev3), cloud);
  serveNova(service(api, endpoints.compute), cloud, context.faults);

  return {
    env: {
      OS_AUTH_URL: `${api.url}/identity/v3`,
      OS_REGION_NAME: "RegionOne",
      OS_APPLICATION_CREDENTIAL_ID: credential.id,
      OS_APPLICATION_CREDENTIAL_SECRET: credential.secret,
    },
    machines: async () => cloud.servers.all().map((server) => listedMachine(cloud, server)),
    firewalls: async () => firewallsOf(cloud),
    disks: async () =>
      cloud.volumes
        .all()
        .filter((volume) => !isBootVolume(volume))
        .map(listedDisk),
    leftovers: async () => cloud.leftovers(),
    publishNewerImage: async () => {
      for (const name of new Set(cloud.images.all().map((image) => image.name ?? ""))) publishImage(cloud, name);
    },
    createMachine: async (wanted) => {
      catalog.stock(context.settings());
      const server = createForeignServer(cloud, context, wanted);
      const volume = createVolume(cloud, { name: `${wanted.name}-data`, size: wanted.diskSizeGiB });
      return {
        machine: listedMachine(cloud, server),
        disk: listedDisk(attachVolume(cloud, server, volume.id)),
        hostSettings: { openstack: { adopt: { bootVolume: cloud.volumesOf(server).find(isBootVolume)?.id } } },
      };
    },
    deleteMachine: async (id) => deleteServer(cloud, cloud.servers.get(id)),
  };
};
