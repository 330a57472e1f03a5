import type { Faults } from "../../faults";
import type { TestHosts } from "../../stand-in";
import { Collection, type Stored } from "./collection";

export const projectId = "5b1f0c3e9a7d4c2f8e6a1b0d9c8f7e6a";
export const defaultZone = "nova";
export const bootDevice = "/dev/vda";

// Fields carry the APIs' own names, so that most resources are sent as they are stored.

export interface Image extends Stored {
  readonly status: "active";
  readonly created_at: string;
  readonly min_disk: number;
}

export interface Network extends Stored {
  readonly name: string;
  readonly status: "ACTIVE";
  readonly subnets: readonly [string];
  readonly "router:external": boolean;
  /** The first two octets of its /16. */
  readonly prefix: string;
  addressesGiven: number;
}

export interface Port extends Stored {
  readonly network_id: string;
  readonly mac_address: string;
  readonly fixed_ips: readonly [{ subnet_id: string; ip_address: string }];
  security_groups: string[];
  device_id: string;
  device_owner: string;
  status: "ACTIVE" | "DOWN";
  tags: string[];
}

export interface FloatingIp extends Stored {
  readonly floating_network_id: string;
  readonly floating_ip_address: string;
  port_id: string | null;
  tags: string[];
}

export interface SecurityGroup extends Stored {
  tags: string[];
}

export interface SecurityGroupRule extends Stored {
  readonly security_group_id: string;
  readonly direction: string;
  readonly ethertype: string;
  readonly protocol?: string;
  readonly port_range_min?: number;
  readonly port_range_max?: number;
  readonly remote_group_id?: string;
  readonly remote_ip_prefix?: string;
}

export interface Volume extends Stored {
  size: number;
  volume_type: string;
  metadata: Record<string, string>;
  readonly availability_zone: string;
  readonly volume_image_metadata?: { image_id: string };
  attachment?: { serverId: string; device: string; deleteOnTermination: boolean };
}

export function isBootVolume(volume: Volume): boolean {
  return volume.volume_image_metadata !== undefined;
}

export interface KeyPair extends Stored {
  readonly public_key: string;
}

export interface ServerGroup extends Stored {
  readonly policy: string;
}

export interface Server extends Stored {
  name: string;
  status: "ACTIVE" | "SHUTOFF" | "VERIFY_RESIZE";
  flavorId: string;
  metadata: Record<string, string>;
  tags: string[];
  readonly zone: string;
  readonly created: string;
  readonly imageId?: string;
  readonly groupId?: string;
  /** A copy, since deleting a key pair does not take its key off the servers. */
  readonly keyPair?: KeyPair;
  readonly userData?: string;
  /** Ports that Nova made. It deletes these with the server, and only unbinds the others. */
  readonly ownPortIds: readonly string[];
}

/** What one project holds. */
export class Cloud {
  readonly images = new Collection<Image>("Image");
  readonly flavors = new Collection<Stored>("Flavor");
  readonly zones = new Set([defaultZone]);
  readonly networks = new Collection<Network>("Network");
  readonly ports = new Collection<Port>("Port");
  readonly floatingIps = new Collection<FloatingIp>("Floating IP");
  readonly securityGroups = new Collection<SecurityGroup>("Security group");
  readonly rules = new Collection<SecurityGroupRule>("Security group rule");
  readonly volumes = new Collection<Volume>("Volume");
  readonly keyPairs = new Collection<KeyPair>("Keypair");
  readonly serverGroups = new Collection<ServerGroup>("Server group");
  readonly servers = new Collection<Server>("Instance");

  private readonly finishTimes = new Map<string, number>();

  constructor(
    private readonly hosts: TestHosts,
    private readonly faults: Faults,
  ) {}

  /** Notes a new volume or server, which the API shows as unfinished for a while. */
  startMaking<T extends Stored>(made: T): T {
    this.finishTimes.set(made.id, Date.now() + (this.faults.createSeconds ?? 0) * 1000);
    return made;
  }

  isBeingMade({ id }: Stored): boolean {
    return Date.now() < (this.finishTimes.get(id) ?? 0);
  }

  portsOf(server: Server): Port[] {
    return this.ports.all().filter((port) => port.device_id === server.id);
  }

  floatingIpsOf(port: Port): FloatingIp[] {
    return this.floatingIps.all().filter((floatingIp) => floatingIp.port_id === port.id);
  }

  volumesOf(server: Server): Volume[] {
    return this.volumes.all().filter((volume) => volume.attachment?.serverId === server.id);
  }

  addressesOf(server: Server): string[] {
    return this.portsOf(server).flatMap((port) => [
      port.fixed_ips[0].ip_address,
      ...this.floatingIpsOf(port).map((floatingIp) => floatingIp.floating_ip_address),
    ]);
  }

  /** Makes the test host match a server that has just changed, or gone. */
  syncHost(serverId: string | undefined): void {
    if (!serverId) return;
    const server = this.servers.find(serverId);
    if (!server || server.status === "SHUTOFF") return this.hosts.remove(serverId);
    const volumes = this.volumesOf(server);
    this.hosts.put({
      id: server.id,
      name: server.name,
      addresses: this.addressesOf(server),
      loginKeys: server.keyPair ? [server.keyPair.public_key] : [],
      userData: server.userData,
      systemDiskId: volumes.find(isBootVolume)?.id,
      disks: volumes
        .filter((volume) => !isBootVolume(volume))
        // A virtio serial number holds 20 characters.
        .map(({ id, size }) => ({ id, sizeGiB: size, devicePaths: [`/dev/disk/by-id/virtio-${id.slice(0, 20)}`] })),
    });
  }

  leftovers(): string[] {
    return Object.values(this).flatMap((field) => (field instanceof Collection ? field.leftovers() : []));
  }
}
