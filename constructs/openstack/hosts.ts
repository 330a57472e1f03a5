import { Construct } from "constructs";
import type { Host } from "../../model/cluster";
import { openstackSettings, serverName } from "../../model/platforms/openstack";
import { ComputeInstanceV2 } from "../../providers/openstack/compute-instance-v2";
import { ComputeKeypairV2 } from "../../providers/openstack/compute-keypair-v2";
import { ComputeServergroupV2 } from "../../providers/openstack/compute-servergroup-v2";
import { addressOf, pin } from "../elements";
import type { BuildContext, Machine } from "../machine";
import { interpolate, literal } from "../text";
import { Disks } from "./disks";
import type { Network } from "./network";

export interface HostsProps {
  readonly context: BuildContext;
  readonly network: Network;
}

const policies = { soft: "soft-anti-affinity", strict: "anti-affinity" };
/** A change to any of these would replace the server, so it applies to new servers only. */
const creationOnly = [
  "user_data",
  "key_pair",
  "scheduler_hints",
  "availability_zone",
  "config_drive",
  "image_id",
  "network",
  "block_device",
];

export class Hosts extends Construct {
  readonly machines: Machine[];
  readonly keyPair: ComputeKeypairV2;
  private readonly disks: Disks;

  constructor(
    scope: Construct,
    id: string,
    private readonly props: HostsProps,
  ) {
    super(scope, id);
    const { cluster, publicKeys } = props.context;
    this.disks = new Disks(this, "disks", props.context);
    this.keyPair = pin(
      new ComputeKeypairV2(this, "login", { name: cluster.name, publicKey: interpolate(`${publicKeys}[0]`) }),
    );
    this.machines = cluster.pools.flatMap((pool) => {
      const { antiAffinity } = openstackSettings.of(pool);
      const name = `${cluster.name}-${pool.name}`;
      const group =
        antiAffinity === "none"
          ? undefined
          : pin(new ComputeServergroupV2(this, `pool_${pool.name}`, { name, policies: [policies[antiAffinity]] }));
      return pool.hosts.map((host) => this.machine(host, group));
    });
  }

  private machine(host: Host, group: ComputeServergroupV2 | undefined): Machine {
    const { context, network } = this.props;
    const { port, privateAddress, publicAddress } = network.attach(host);
    const boot = this.disks.bootVolume(host);
    const server = pin(
      new ComputeInstanceV2(this, host.id, {
        name: literal(serverName(context.cluster, host)),
        flavorName: literal(host.settings.size),
        keyPair: this.keyPair.name,
        availabilityZone: literal(host.zone),
        configDrive: openstackSettings.of(host).configDrive,
        userData: interpolate(context.firstBoot(host).expression),
        metadata: literal(host.settings.tags),
        network: [{ port: port.id }],
        blockDevice: [
          { uuid: boot.id, sourceType: "volume", destinationType: "volume", bootIndex: 0, deleteOnTermination: false },
        ],
        schedulerHints: group && [{ group: group.id }],
        lifecycle: {
          ignoreChanges: creationOnly,
          preventDestroy: host.guarded,
          replaceTriggeredBy: [context.generationMarker(host), `${addressOf(port)}.id`, `${addressOf(boot)}.id`],
        },
      }),
    );
    const disks = host.disks.map((disk) => this.disks.attach(host, disk, server));
    return {
      host,
      id: server.id,
      privateAddress,
      publicAddress,
      zone: server.availabilityZone,
      disks,
      resource: server,
    };
  }
}
