import { Construct } from "constructs";
import type { Host, Pool } from "../../model/cluster";
import { flavorOf, keepsPresentName, openstackSettings, serverName } from "../../model/platforms/openstack";
import { ComputeInstanceV2 } from "../../providers/openstack/compute-instance-v2";
import { ComputeKeypairV2 } from "../../providers/openstack/compute-keypair-v2";
import { ComputeServergroupV2 } from "../../providers/openstack/compute-servergroup-v2";
import { DataOpenstackComputeFlavorV2 } from "../../providers/openstack/data-openstack-compute-flavor-v2";
import { addressOf, importAs, once, pin } from "../elements";
import type { BuildContext, Machine } from "../machine";
import { interpolate, literal } from "../text";
import { presentName } from "./adoption";
import { Disks } from "./disks";
import type { Network } from "./network";

export interface HostsProps {
  readonly context: BuildContext;
  readonly network: Network;
}

/** The state keeps only a hash of the user data, so the login record goes in the metadata. */
const loginKey = "muster:login";
const policies = { soft: "soft-anti-affinity", strict: "anti-affinity" };
/** A change to any of these would replace or reimage the server, so it applies to new servers only. */
const creationOnly = [
  "user_data",
  "key_pair",
  "scheduler_hints",
  "availability_zone",
  "config_drive",
  "image_id",
  "network",
  "block_device",
  `metadata["${loginKey}"]`,
];
const bootsFirst = { sourceType: "volume", destinationType: "volume", bootIndex: 0, deleteOnTermination: false };

export class Hosts extends Construct {
  readonly machines: Machine[];
  readonly keyPair: ComputeKeypairV2;
  private readonly disks: Disks;
  /** Apart, because `flavor_1` is also the first host of a pool of that name. */
  private readonly flavors = new Construct(this, "flavors");
  /**
   * Looked up so that a flavor that is gone stops the plan. The provider would delete every server of that flavor,
   * and only then find that it cannot make them again.
   */
  private readonly flavorName = once((size, index) => {
    const flavor = flavorOf(size);
    const key = literal("id" in flavor ? { flavorId: flavor.id } : flavor);
    return pin(new DataOpenstackComputeFlavorV2(this.flavors, `flavor_${index + 1}`, key)).name;
  });

  constructor(
    scope: Construct,
    id: string,
    private readonly props: HostsProps,
  ) {
    super(scope, id);
    const { cluster, publicKeys } = props.context;
    const { keyPairName = cluster.name } = openstackSettings.of(cluster);
    this.disks = new Disks(this, "disks", props.context);
    this.keyPair = pin(
      new ComputeKeypairV2(this, "login", { name: keyPairName, publicKey: interpolate(`${publicKeys}[0]`) }),
    );
    this.machines = cluster.pools.flatMap((pool) => {
      const group = this.serverGroup(pool);
      return pool.hosts.map((host) => this.machine(host, group));
    });
  }

  private serverGroup(pool: Pool): ComputeServergroupV2 | undefined {
    const { antiAffinity } = openstackSettings.of(pool);
    if (antiAffinity === "none") return undefined;
    const name = `${this.props.context.cluster.name}-${pool.name}`;
    return pin(new ComputeServergroupV2(this, `pool_${pool.name}`, { name, policies: [policies[antiAffinity]] }));
  }

  private machine(host: Host, group: ComputeServergroupV2 | undefined): Machine {
    const { context, network } = this.props;
    const { image = "", size = "", tags, adopt } = host.settings;
    const { port, privateAddress, publicAddress } = network.attach(host);
    const boot = this.disks.bootVolume(host);
    const firstBoot = context.firstBoot(host);
    const builtOn = (boot ? [port, boot] : [port]).map((resource) => `${addressOf(resource)}.id`);
    const server = pin(
      new ComputeInstanceV2(this, host.id, {
        name: literal(serverName(context.cluster, host)),
        flavorName: this.flavorName(size),
        keyPair: this.keyPair.name,
        availabilityZone: literal(host.zone),
        configDrive: openstackSettings.of(host).configDrive,
        userData: interpolate(firstBoot.expression),
        metadata: literal({ ...tags, [loginKey]: firstBoot.loginRecord }),
        network: [{ port: port.id }],
        ...(boot ? { blockDevice: [{ uuid: boot.id, ...bootsFirst }] } : { imageId: this.disks.imageId(image) }),
        schedulerHints: group && [{ group: group.id }],
        // The boot volume may go on to another server, so its file systems must be closed.
        stopBeforeDestroy: true,
        lifecycle: {
          ignoreChanges: keepsPresentName(host) ? [...creationOnly, "name"] : creationOnly,
          preventDestroy: host.guarded,
          replaceTriggeredBy: [context.generationMarker(host), ...builtOn],
        },
      }),
    );
    if (adopt.id !== undefined) importAs(server, literal(adopt.id));
    return {
      host,
      name: keepsPresentName(host) ? presentName(server) : undefined,
      id: server.id,
      loginRecord: `${addressOf(server)}.metadata["${loginKey}"]`,
      privateAddress,
      publicAddress,
      zone: server.availabilityZone,
      disks: host.disks.map((disk) => this.disks.attach(host, disk, server)),
      resource: server,
    };
  }
}
