import { ComputeClusterVmAntiAffinityRule } from "@cdktf/provider-vsphere/lib/compute-cluster-vm-anti-affinity-rule";
import { VirtualMachine, type VirtualMachineConfig } from "@cdktf/provider-vsphere/lib/virtual-machine";
import { Construct } from "constructs";
import { isAsAdopted, type Cluster, type Host, type Pool } from "../../model/cluster";
import { listedAddress, staticNetwork, vsphereSettings } from "../../model/platforms/vsphere";
import { addressOf, importAs, pin } from "../elements";
import type { BuildContext, Machine } from "../machine";
import { TerraformData } from "../terraform-data";
import { interpolate, literal, quoted } from "../text";
import { diskBlocks } from "./disk-blocks";
import { Disks } from "./disks";
import { extraConfig, loginKey } from "./first-boot";
import { Images } from "./images";
import { Inventory } from "./inventory";
import { networking } from "./network";

/** A change to one of these would replace, restart or move the machine, so it applies to new machines only. */
const creationOnly = [
  ...["clone", "guest_id", "firmware", "efi_secure_boot_enabled", "scsi_type", "hardware_version", "vapp"],
  ...["extra_config", "network_interface", "wait_for_guest_ip_timeout", "datastore_id"],
];
/** Backup tools and cloud controllers write these. */
const setByOthers = ["tags", "custom_attributes"];

class Server extends VirtualMachine {
  /** Arguments whose numbers and flags are expressions, which the bindings' types do not allow for. */
  expressions: object = {};

  protected override synthesizeAttributes(): Record<string, unknown> {
    return { ...super.synthesizeAttributes(), ...this.expressions };
  }

  /** `ignore_changes` has no way to say "all but the disks". */
  argumentsButDisks(): string[] {
    const newerThanBindings = ["evc_mode", "num_cores_per_numa_node", "video_card"];
    return [...Object.keys(this.synthesizeAttributes()), ...newerThanBindings].filter(
      (name) => !["disk", "id"].includes(name),
    );
  }
}

function hardware(host: Host): Partial<VirtualMachineConfig> {
  const settings = vsphereSettings.of(host);
  return {
    numCpus: settings.cores,
    numCoresPerSocket: settings.cores,
    memory: settings.memoryMiB,
    cpuReservation: settings.cpuReservationMHz,
    memoryReservation: settings.memoryReservationMiB,
    latencySensitivity: settings.latencySensitivity,
    nestedHvEnabled: settings.nestedVirtualization,
    hardwareVersion: settings.hardwareVersion,
    // Gives each disk the stable id by which readiness, and vSphere's CSI driver, find it.
    enableDiskUuid: true,
  };
}

/** vSphere's own tags belong to the whole vCenter, where two clusters would both try to make them. */
function notes(cluster: Cluster, host: Host): string {
  const tags = Object.entries(host.settings.tags).map(([key, value]) => `${key}: ${value}`);
  return [...tags, `Managed by Muster: environment ${cluster.name}, pool ${host.pool.name}, host ${host.number}.`].join(
    "\n",
  );
}

export class Hosts extends Construct {
  readonly machines: Machine[];
  private readonly inventory: Inventory;
  private readonly images: Images;
  private readonly disks: Disks;

  constructor(
    scope: Construct,
    id: string,
    private readonly context: BuildContext,
  ) {
    super(scope, id);
    const { cluster } = context;
    const inventory = (this.inventory = new Inventory(this, "inventory", cluster));
    this.images = new Images(this, "images", { cluster, inventory });
    this.disks = new Disks(this, "disks", { cluster, inventory });
    this.machines = cluster.pools.flatMap((pool) => {
      const machines = pool.hosts.map((host) => this.machine(host));
      // DRS takes no rule about a single machine.
      if (vsphereSettings.of(pool).antiAffinity && machines.length > 1) this.keepApart(pool, machines);
      return machines;
    });
  }

  private machine(host: Host): Machine {
    const { context, inventory } = this;
    const { datastore, esxiHost } = vsphereSettings.of(host);
    const image = this.images.of(host);
    const dataDisks = this.disks.create(host);
    const server = pin(
      new Server(this, host.id, {
        name: literal(host.fqdn),
        annotation: literal(notes(context.cluster, host)),
        folder: inventory.folder,
        resourcePoolId: inventory.resourcePoolId(host),
        hostSystemId: esxiHost && inventory.esxiHostId(esxiHost),
        datastoreId: inventory.datastoreId(datastore),
        clone: { templateUuid: image.id },
        guestId: image.guestId,
        firmware: image.firmware,
        scsiType: image.scsiType,
        extraConfig: extraConfig(context.cluster, host, context.firstBoot(host)),
        ...hardware(host),
        ...networking(host, inventory),
      }),
    );
    const { blocks, ignored, postconditions } = diskBlocks(host, image, dataDisks);
    server.expressions = { disk: blocks, efi_secure_boot_enabled: image.secureBoot };
    server.lifecycle = {
      ignoreChanges: [
        ...ignored,
        ...(isAsAdopted(host) ? server.argumentsButDisks() : [...creationOnly, ...setByOthers]),
      ],
      preventDestroy: host.guarded,
      replaceTriggeredBy: [context.generationMarker(host), ...(isAsAdopted(host) ? [] : [this.addressMarker(host)])],
      postcondition: postconditions,
    };

    const address = addressOf(server);
    const id = interpolate(`${address}.id`);
    const privateAddress = listedAddress(host) ?? interpolate(`${address}.default_ip_address`);
    const disks = dataDisks.map((dataDisk) => this.disks.attached(dataDisk, server));
    const loginRecord = `${address}.extra_config["${loginKey}"]`;
    return { host, id, loginRecord, privateAddress, disks, resource: server, ...this.adopt(host, server) };
  }

  /** A guest takes its static address at first boot only, so another address takes another machine. */
  private addressMarker(host: Host): string {
    const input = literal([this.inventory.datacenter, staticNetwork(host)?.address ?? "dhcp"]);
    return addressOf(pin(new TerraformData(this, `${host.id}_address`, { input })));
  }

  private adopt(host: Host, server: Server): Pick<Machine, "name" | "adoptionId"> {
    const { adopt, name } = host.settings;
    if (adopt.id === undefined) return {};
    importAs(server, literal(adopt.id));
    const address = addressOf(server);
    // A path can pass to the machine that replaces this one, but only the imported machine is no clone.
    const adoptionId = interpolate(`length(${address}.clone) == 0 ? ${quoted(adopt.id)} : ${address}.id`);
    const keepsName = isAsAdopted(host) && name === undefined;
    return keepsName
      ? { adoptionId, name: interpolate(`replace(split(".", ${address}.name)[0], "/[^\\\\w-]/", "-")`) }
      : { adoptionId };
  }

  private keepApart(pool: Pool, machines: readonly Machine[]): void {
    pin(
      new ComputeClusterVmAntiAffinityRule(this, `pool_${pool.name}`, {
        name: `${this.context.cluster.name}-${pool.name}`,
        computeClusterId: this.inventory.clusterId(vsphereSettings.of(pool).cluster),
        virtualMachineIds: machines.map(({ id }) => id),
        // vCenter can drop a rule along with a member, and the provider then fails to update it.
        lifecycle: { replaceTriggeredBy: machines.map(({ resource }) => `${addressOf(resource)}.id`) },
      }),
    );
  }
}
