import { Construct } from "constructs";
import type { Host } from "../../model/cluster";
import { labelPrefixOf, linodeLabel, tagsOf } from "../../model/platforms/linode/labels";
import { linodeSettings } from "../../model/platforms/linode/settings";
import { template } from "../../model/templates";
import { Instance } from "../../providers/linode/instance";
import { InstanceConfigA } from "../../providers/linode/instance-config";
import { addressOf, pin } from "../elements";
import { loginRecord } from "../login-record";
import type { BuildContext, Machine } from "../machine";
import { interpolate, literal, quoted } from "../text";
import { Adoption } from "./adoption";
import { asList, asNumber, numericId } from "./attributes";
import { Disks, encryptionOf, type SystemDisks } from "./disks";
import { Firewall } from "./firewall";
import { Network } from "./network";

const creationOnly = [
  "label",
  "region",
  "booted",
  "metadata",
  "disk_encryption",
  "interface_generation",
  "group",
  "migration_type",
  "resize_disk",
  "watchdog_enabled",
];

interface EmptyLinode {
  readonly host: Host;
  readonly instance: Instance;
  readonly adoption: Adoption | undefined;
}

/**
 * A firewall can name a host only once the host has its address, and a Linode made from an image boots at once.
 * So each is made empty, and the config that boots it waits for the firewall.
 */
export class Hosts extends Construct {
  readonly machines: Machine[];
  readonly firewall: Firewall;
  readonly network: Network;
  private readonly disks: Disks;
  private readonly hostNameStep = { name: "Set the host name", run: template("linode/host-name.sh") };

  constructor(
    scope: Construct,
    id: string,
    private readonly context: BuildContext,
  ) {
    super(scope, id);
    const { cluster } = context;
    this.disks = new Disks(this, "disks", context);
    this.network = new Network(this, "network", cluster);
    const linodes = cluster.hosts.map((host) => this.emptyLinode(host));
    this.firewall = new Firewall(this, "firewall", { cluster, members: linodes.map(({ instance }) => instance) });
    this.machines = linodes.map((linode) => this.machine(linode));
  }

  private emptyLinode(host: Host): EmptyLinode {
    const { context } = this;
    const { region, metadata } = linodeSettings.of(host);
    const { size, adopt } = host.settings;
    const adoption = adopt.id === undefined ? undefined : new Adoption(this, host, adopt.id);
    const instance = new Instance(this, host.id, {
      label: linodeLabel(context.cluster, host),
      region,
      type: size,
      tags: adoption ? asList(adoption.tags) : literal(tagsOf(host)),
      privateIp: this.network.subnet === undefined,
      // An account may default to the newer kind of interface, which has no private address.
      interfaceGeneration: "legacy_config",
      diskEncryption: encryptionOf(host),
      metadata: metadata
        ? [{ userData: interpolate(`base64encode(${context.firstBoot(host).expression})`) }]
        : undefined,
      // Stated, and ignored later: only then does the provider boot a running host again after any resize.
      booted: false,
      lifecycle: {
        ignoreChanges: creationOnly,
        preventDestroy: host.guarded,
        replaceTriggeredBy: [context.generationMarker(host), addressOf(this.network.marker)],
      },
    });
    return { host, instance: pin(instance), adoption };
  }

  private boot(host: Host, instance: Instance, { root, swap }: SystemDisks): InstanceConfigA {
    const config = new InstanceConfigA(this, `${host.id}_config`, {
      linodeId: asNumber(`${addressOf(this.firewall.cover(host, instance))}.entity_id`),
      label: "muster",
      // With no first-boot data, the host makes its own host key.
      comments: linodeSettings.of(host).metadata ? undefined : loginRecord(host, undefined),
      // The image's own kernel.
      kernel: "linode/grub2",
      // This helper is what configures the private address.
      helpers: [{ network: true }],
      device: [
        { deviceName: "sda", diskId: numericId(root) },
        { deviceName: "sdb", diskId: numericId(swap) },
      ],
      interface: this.network.interfaces,
      booted: true,
      // Volumes add themselves to the devices, and any update would reboot the host.
      lifecycle: { ignoreChanges: "all", replaceTriggeredBy: [`${addressOf(root)}.id`, `${addressOf(swap)}.id`] },
    });
    return pin(config);
  }

  private machine({ host, instance, adoption }: EmptyLinode): Machine {
    const system = this.disks.install(host, instance);
    const config = this.boot(host, instance, system);
    adoption?.import({ instance, config, ...system });
    const attribute = (name: string): string => interpolate(`${addressOf(instance)}.${name}`);
    const bareLabel = `trimprefix(${addressOf(instance)}.label, ${quoted(labelPrefixOf(this.context.cluster, host))})`;
    const keepsItsName = adoption && host.settings.name === undefined;
    return {
      host,
      name: keepsItsName ? interpolate(`replace(${bareLabel}, "/[_.]/", "-")`) : undefined,
      id: attribute("id"),
      loginRecord: `try(base64decode(${addressOf(instance)}.metadata[0].user_data), ${addressOf(config)}.comments)`,
      privateAddress: this.network.privateAddress(instance, config),
      // Deprecated, but the only attribute that stays put when a second public address is added.
      publicAddress: attribute("ip_address"),
      disks: host.disks.map((disk) => this.disks.attach(host, disk, config)),
      steps: [this.hostNameStep],
      reachableAfter: [addressOf(config)],
      resource: instance,
    };
  }
}
