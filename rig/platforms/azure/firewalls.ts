import ipaddr from "ipaddr.js";
import type { Firewall, InboundRule, RunningMachine } from "../../stand-in";
import type { VirtualMachine } from "./machines";
import type { ScaleSets } from "./scale-sets";
import type { Reference, Store } from "./store";

interface SecurityRule {
  readonly priority: number;
  readonly direction: string;
  readonly access: string;
  readonly protocol: string;
  readonly sourceAddressPrefix?: string;
  readonly sourceAddressPrefixes?: readonly string[];
  readonly sourceApplicationSecurityGroups?: readonly Reference[];
  readonly destinationAddressPrefix?: string;
  readonly destinationAddressPrefixes?: readonly string[];
  readonly destinationApplicationSecurityGroups?: readonly Reference[];
  readonly destinationPortRange?: string;
  readonly destinationPortRanges?: readonly string[];
}

/** What a lone machine's interface and a scale set's model of one have in common. */
interface Interface {
  readonly networkSecurityGroup?: Reference;
  readonly ipConfigurations: readonly {
    readonly properties: { readonly subnet: Reference; readonly applicationSecurityGroups?: readonly Reference[] };
  }[];
}

interface Member {
  /** The private address first. */
  readonly addresses: readonly string[];
  readonly nic: Interface;
}

/** Every group ends with this rule, and then refuses the rest. */
const allowVnetInBound: SecurityRule = {
  priority: 65000,
  direction: "Inbound",
  access: "Allow",
  protocol: "*",
  sourceAddressPrefix: "VirtualNetwork",
  destinationAddressPrefix: "*",
  destinationPortRange: "*",
};

function interfaceOf(store: Store, machineId: string): Interface | undefined {
  const [reference] = store.find<VirtualMachine>(machineId)?.properties.networkProfile.networkInterfaces ?? [];
  return reference && store.follow<Interface>(reference).properties;
}

/** The API has a singular and a plural field for most things, and leaves one of them empty. */
function either(one: string | undefined, several: readonly string[] = []): readonly string[] {
  return one ? [one] : several;
}

function rangesOf(store: Store, { nic }: Member, prefixes: readonly string[]): string[] {
  return prefixes.flatMap((prefix) => {
    if (prefix === "*") return "0.0.0.0/0";
    if (prefix !== "VirtualNetwork") return prefix.includes("/") ? prefix : `${prefix}/32`;
    const networkId = nic.ipConfigurations[0]?.properties.subnet.id.replace(/\/subnets\/.*/, "") ?? "";
    return store.get<{ addressSpace: { addressPrefixes: string[] } }>(networkId).properties.addressSpace
      .addressPrefixes;
  });
}

function isInGroups({ nic }: Member, groups: readonly Reference[] = []): boolean {
  const own = nic.ipConfigurations.flatMap(({ properties }) => properties.applicationSecurityGroups ?? []);
  return own.some(({ id }) => groups.some((group) => group.id.toLowerCase() === id.toLowerCase()));
}

/** Azure judges a packet after it has put the private address in the public one's place. */
function isDestination(store: Store, member: Member, rule: SecurityRule): boolean {
  const ranges = rangesOf(store, member, either(rule.destinationAddressPrefix, rule.destinationAddressPrefixes));
  const address = ipaddr.IPv4.parse(member.addresses[0] ?? "");
  return (
    ranges.some((range) => address.match(ipaddr.IPv4.parseCIDR(range))) ||
    isInGroups(member, rule.destinationApplicationSecurityGroups)
  );
}

function inboundRule(store: Store, member: Member, members: readonly Member[], rule: SecurityRule): InboundRule {
  const ports = either(rule.destinationPortRange, rule.destinationPortRanges);
  const inGroups = members.filter((other) => isInGroups(other, rule.sourceApplicationSecurityGroups));
  return {
    allow: rule.access === "Allow",
    protocol: rule.protocol === "*" ? undefined : rule.protocol.toLowerCase(),
    ports: ports.includes("*") ? undefined : ports,
    sources: [
      ...rangesOf(store, member, either(rule.sourceAddressPrefix, rule.sourceAddressPrefixes)),
      ...inGroups.flatMap(({ addresses }) => addresses.slice(0, 1)),
    ],
  };
}

/** The network security group of each machine's interface, by priority. */
export function firewallsOf(store: Store, scaleSets: ScaleSets, machines: readonly RunningMachine[]): Firewall[] {
  const profiles = scaleSets.profiles();
  const members = machines.flatMap((machine) => {
    const [ofSet] = profiles.get(machine.id)?.networkProfile.networkInterfaceConfigurations ?? [];
    const nic: Interface | undefined = ofSet?.properties ?? interfaceOf(store, machine.id);
    return nic ? { addresses: machine.addresses, nic } : [];
  });
  return members.flatMap((member) => {
    if (!member.nic.networkSecurityGroup) return [];
    const group = store.follow<{ securityRules?: { properties: SecurityRule }[] }>(member.nic.networkSecurityGroup);
    const rules = [...(group.properties.securityRules ?? []).map(({ properties }) => properties), allowVnetInBound]
      .filter((rule) => rule.direction === "Inbound" && isDestination(store, member, rule))
      .sort((one, other) => one.priority - other.priority);
    return { addresses: member.addresses, rules: rules.map((rule) => inboundRule(store, member, members, rule)) };
  });
}
