import ipaddr from "ipaddr.js";
import { type Reference, refuse, type Store } from "./store";

interface Subnet {
  addressPrefix?: string;
  addressPrefixes?: string[];
  privateEndpointNetworkPolicies?: string;
  privateLinkServiceNetworkPolicies?: string;
}

interface SecurityGroup {
  securityRules?: { name: string; properties: { priority: number; direction: string } }[];
}

export interface NetworkInterface {
  primary?: boolean;
  ipConfigurations: {
    name: string;
    properties: { primary?: boolean; subnet: Reference; privateIPAddress?: string; publicIPAddress?: Reference };
  }[];
}

interface PublicAddress {
  ipAddress?: string;
}

// The range reserved for benchmarks, which no real machine answers on.
const publicRange = "198.18.0.0/16";

/** Subnets, interfaces and security groups, and the addresses that they hand out. */
export class Network {
  private readonly taken = new Set<string>();

  constructor(private readonly store: Store) {
    store.define<Subnet>("subnets", {
      beforeSave: ({ id, name, properties }) => {
        properties.privateEndpointNetworkPolicies ??= "Disabled";
        properties.privateLinkServiceNetworkPolicies ??= "Enabled";
        const network = store.get<{ addressSpace: { addressPrefixes: string[] } }>(id.replace(/\/subnets\/.*/, ""));
        const [address, bits] = ipaddr.IPv4.parseCIDR(prefixOf(properties));
        const spaces = network.properties.addressSpace.addressPrefixes.map((space) => ipaddr.IPv4.parseCIDR(space));
        if (bits > 29 || !spaces.some((space) => bits >= space[1] && address.match(space))) {
          refuse("NetcfgSubnetRangeOutsideVnet", `Subnet '${name}' is not valid in network '${network.name}'.`);
        }
      },
    });
    store.define<PublicAddress>("publicIPAddresses", {
      beforeSave: ({ properties }, previous) => {
        properties.ipAddress = previous?.properties.ipAddress ?? this.publicAddress();
      },
    });
    store.define<NetworkInterface>("networkInterfaces", {
      beforeSave: ({ properties }, previous) => {
        for (const [index, { properties: wanted }] of properties.ipConfigurations.entries()) {
          if (wanted.publicIPAddress) store.follow(wanted.publicIPAddress);
          const held = previous?.properties.ipConfigurations[index]?.properties;
          const stays = held?.subnet.id === wanted.subnet.id;
          wanted.privateIPAddress = stays ? held.privateIPAddress : this.privateAddress(wanted.subnet);
          wanted.primary = index === 0;
        }
      },
    });
    store.define<SecurityGroup>("networkSecurityGroups", { beforeSave: ({ properties }) => checkRules(properties) });
  }

  privateAddress(subnet: Reference): string {
    return this.allocate(prefixOf(this.store.follow<Subnet>(subnet).properties));
  }

  publicAddress(): string {
    return this.allocate(publicRange);
  }

  addressesOf(networkInterface: Reference): string[] {
    const { ipConfigurations } = this.store.follow<NetworkInterface>(networkInterface).properties;
    return ipConfigurations
      .flatMap(({ properties: { privateIPAddress, publicIPAddress } }) => [
        privateIPAddress,
        publicIPAddress && this.store.follow<PublicAddress>(publicIPAddress).properties.ipAddress,
      ])
      .filter((address) => address !== undefined);
  }

  /** Azure keeps the first four addresses of a subnet, and the last. */
  private allocate(cidr: string): string {
    const [base, bits] = ipaddr.IPv4.parseCIDR(cidr);
    const first = Buffer.from(base.toByteArray()).readUInt32BE();
    for (let offset = 4; offset < 2 ** (32 - bits) - 1; offset++) {
      const address = ipaddr.IPv4.parse(String(first + offset)).toString();
      if (this.taken.has(address)) continue;
      this.taken.add(address);
      return address;
    }
    return refuse("SubnetIsFull", `The subnet with the prefix ${cidr} does not have enough capacity.`);
  }
}

function prefixOf(subnet: Subnet): string {
  return subnet.addressPrefix ?? subnet.addressPrefixes?.[0] ?? "";
}

function checkRules({ securityRules = [] }: SecurityGroup): void {
  if (securityRules.length > 1000) refuse("SecurityRuleCountLimitReached", "A group can have at most 1000 rules.");
  const places = securityRules.map(({ properties }) => `${properties.direction} ${properties.priority}`);
  if (new Set(places).size < places.length) refuse("SecurityRuleConflict", "Two rules have the same priority.");
  const names = securityRules.map(({ name }) => name);
  if (new Set(names).size < names.length) refuse("DuplicateResourceName", "Two rules have the same name.");
  const invalid = names.find((name) => !/^[a-z0-9]([\w.-]{0,78}\w)?$/i.test(name));
  if (invalid !== undefined) refuse("InvalidResourceName", `Resource name ${invalid} is invalid.`);
}
