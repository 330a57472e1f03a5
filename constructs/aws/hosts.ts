import { DataAwsNetworkInterface } from "@cdktf/provider-aws/lib/data-aws-network-interface";
import { Ec2InstanceState } from "@cdktf/provider-aws/lib/ec2-instance-state";
import { Instance, type InstanceConfig } from "@cdktf/provider-aws/lib/instance";
import { KeyPair } from "@cdktf/provider-aws/lib/key-pair";
import type { TerraformCondition } from "cdktf";
import { Construct } from "constructs";
import type { Host } from "../../model/cluster";
import { disksTag, mayLoseVolume } from "../../model/platforms/aws";
import { awsRootDiskSettings, awsSettings } from "../../model/platforms/aws/settings";
import { instanceStoreDevice, isInstanceStore, performanceOf } from "../../model/platforms/aws/volumes";
import { addressOf, importAs, local, once, pin } from "../elements";
import type { BuildContext, Machine } from "../machine";
import { TerraformData } from "../terraform-data";
import { interpolate, literal } from "../text";
import { findAdopted } from "./adoption";
import { noImage, type Catalog } from "./catalog";
import { required } from "./conditions";
import type { Disks } from "./disks";
import type { Attachment, Network } from "./network";
import { clusterTags, hostTags } from "./tags";

export interface HostsProps {
  readonly context: BuildContext;
  readonly catalog: Catalog;
  readonly network: Network;
  readonly disks: Disks;
}

/** A change to any of these would replace or restart the instance, so it applies to new instances only. */
const creationOnly = [
  "ami",
  "user_data",
  "key_name",
  "instance_market_options",
  "ephemeral_block_device",
  ...["volume_size", "volume_type", "iops", "throughput", "encrypted", "kms_key_id"].map(
    (name) => `root_block_device[0].${name}`,
  ),
];

function volumeNames({ disks }: Host): string {
  return disks
    .filter((disk) => !isInstanceStore(disk))
    .map(({ name }) => name)
    .sort()
    .join(" ")
    .slice(0, 256);
}

function marketOf(host: Host): InstanceConfig["instanceMarketOptions"] {
  const { spot, spotMaxPrice } = awsSettings.of(host);
  // Only a persistent request lets the instance stop, which keeps its root disk and lets its volumes detach cleanly.
  const spotOptions = { spotInstanceType: "persistent", instanceInterruptionBehavior: "stop" };
  return spot ? { marketType: "spot", spotOptions: { ...spotOptions, maxPrice: spotMaxPrice?.toString() } } : undefined;
}

export class Hosts extends Construct {
  readonly machines: Machine[];

  /** EC2 imports only these two kinds of key. First-boot data carries them all, so a host can do without. */
  private readonly madeKeyPair = once((id) => {
    const { cluster, publicKeys } = this.props.context;
    const importable = interpolate(`[for key in ${publicKeys} : key if can(regex("^ssh-(rsa|ed25519) ", key))]`);
    const keys = local(this, "key_pair_keys", importable);
    const config = {
      keyName: `muster-${cluster.name}`,
      publicKey: interpolate(`${keys}[0]`),
      tags: clusterTags(cluster),
    };
    const keyPair = pin(new KeyPair(this, id, config));
    keyPair.addOverride("count", interpolate(`min(1, length(${keys}))`));
    return interpolate(`one(${addressOf(keyPair)}[*].key_name)`);
  });

  constructor(
    scope: Construct,
    id: string,
    private readonly props: HostsProps,
  ) {
    super(scope, id);
    this.machines = props.context.cluster.hosts.map((host) => this.machine(host));
  }

  private machine(host: Host): Machine {
    const { context, network, disks } = this.props;
    const adopted = findAdopted(this, host);
    const attachment = network.attach(host, adopted);
    const keepsName = adopted !== undefined && host.settings.name === undefined;
    const resource = this.addInstance(host, attachment, keepsName);
    const instance = addressOf(resource);
    if (adopted) importAs(resource, host.settings.adopt.id ?? "");

    const { zone, networkInterface, elasticIp } = attachment;
    const restart = mayLoseVolume(host) ? this.addRestart(host, instance, networkInterface) : undefined;
    const publicAddress = elasticIp ?? restart?.publicAddress ?? interpolate(`${instance}.public_ip`);
    const presentName = interpolate(`try(regex("^[\\\\w.-]+$", ${instance}.tags["Name"]), "${host.name}")`);
    return {
      host,
      name: keepsName ? presentName : undefined,
      id: interpolate(`${instance}.id`),
      loginRecord: `${instance}.user_data`,
      privateAddress: interpolate(`${networkInterface}.private_ip`),
      publicAddress: context.cluster.platform.hasPublicAddress(host) === false ? undefined : publicAddress,
      zone,
      disks: host.disks.map((disk) => disks.attach({ host, instance, zone, adopted }, disk)),
      reachableAfter: restart && [restart.address],
      resource,
    };
  }

  private addInstance(host: Host, { networkInterface, needs }: Attachment, keepsName: boolean): Instance {
    const { context, catalog } = this.props;
    const { keyPair, instanceProfile, metadataTokens, kmsKey } = awsSettings.of(host);
    const { size, rootDisk } = host.settings;
    const { type, ...performance } = performanceOf({ ...rootDisk, ...awsRootDiskSettings.of({ settings: rootDisk }) });
    const tags = hostTags(context.cluster, host);
    const instance = new Instance(this, host.id, {
      ami: catalog.imageOf(host),
      instanceType: size,
      keyName: keyPair === undefined ? this.madeKeyPair("login") : literal(keyPair),
      iamInstanceProfile: literal(instanceProfile),
      userData: interpolate(context.firstBoot(host).expression),
      primaryNetworkInterface: { networkInterfaceId: interpolate(`${networkInterface}.id`) },
      metadataOptions: { httpEndpoint: "enabled", httpTokens: metadataTokens },
      instanceMarketOptions: marketOf(host),
      rootBlockDevice: {
        volumeSize: rootDisk.sizeGiB,
        volumeType: type,
        ...performance,
        encrypted: true,
        kmsKeyId: kmsKey,
        tags,
      },
      ephemeralBlockDevice: host.disks.some(isInstanceStore)
        ? [{ deviceName: instanceStoreDevice, virtualName: "ephemeral0" }]
        : undefined,
      tags: { ...tags, [disksTag]: volumeNames(host) },
      lifecycle: {
        ignoreChanges: keepsName ? [...creationOnly, 'tags["Name"]'] : creationOnly,
        preventDestroy: host.guarded,
        replaceTriggeredBy: [context.generationMarker(host), ...this.spotSizeMarker(host)],
        postcondition: this.conditionsOf(host),
      },
    });
    instance.dependsOn = [...needs];
    return pin(instance);
  }

  private conditionsOf(host: Host): TerraformCondition[] {
    const { image, size } = host.settings;
    const { imageOwner = "" } = awsSettings.of(host);
    const hasStore = `${this.props.catalog.typeOf(host)}.instance_storage_supported`;
    const noStore = `${host.name}: ${size} has no instance store for an ephemeral disk. Choose a type that has, such as m6id.large.`;
    return [
      // A live instance keeps the id that it has, so this stops only a new or rebuilt one, and before anything is deleted.
      required(
        `self.ami != "${noImage}"`,
        `${host.name}: ${imageOwner} has no AMI named ${image} for ${size}. Change image.`,
      ),
      ...(host.disks.some(isInstanceStore) ? [required(hasStore, noStore)] : []),
    ];
  }

  /** EC2 cannot change the type of a Spot instance, though the provider would try. */
  private spotSizeMarker(host: Host): string[] {
    if (!awsSettings.of(host).spot) return [];
    return [addressOf(pin(new TerraformData(this, `${host.id}_spot_size`, { input: host.settings.size })))];
  }

  /**
   * Detaching a volume stops its host, and this starts it again. Terraform updates the instance's `disksTag` only after
   * the detachment, which gives the order. The host comes back at another public address, so that is read afresh.
   */
  private addRestart(
    host: Host,
    instance: string,
    networkInterface: string,
  ): { address: string; publicAddress: string } {
    const running = pin(
      new Ec2InstanceState(this, `${host.id}_running`, {
        instanceId: interpolate(`${instance}.id`),
        state: "running",
        lifecycle: { replaceTriggeredBy: [`${instance}.tags`] },
      }),
    );
    const lookUp = { id: interpolate(`${networkInterface}.id`), dependsOn: [running] };
    const started = addressOf(pin(new DataAwsNetworkInterface(this, `${host.id}_started`, lookUp)));
    return { address: addressOf(running), publicAddress: interpolate(`try(${started}.association[0].public_ip, "")`) };
  }
}
