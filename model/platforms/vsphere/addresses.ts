import type { Host } from "../../cluster";
import { boundsOf } from "../../ranges";
import { addressToNumber, numberToAddress } from "../../values";
import { vsphereSettings } from "./settings";

export interface StaticNetwork {
  readonly address: string;
  readonly prefixLength: number;
  readonly netmask: string;
  readonly gateway: string | undefined;
  readonly nameservers: readonly string[];
}

/** The address that the file gives a host, whether static or reserved in DHCP. */
export function listedAddress(host: Host): string | undefined {
  const { address, firstAddress } = vsphereSettings.of(host);
  return address ?? (firstAddress && numberToAddress(addressToNumber(firstAddress) + host.number - 1));
}

/** Undefined for a host that uses DHCP. */
export function staticNetwork(host: Host): StaticNetwork | undefined {
  const { subnet, gateway, nameservers } = vsphereSettings.of(host);
  const address = listedAddress(host);
  if (subnet === undefined || address === undefined) return undefined;
  const { size } = boundsOf(subnet);
  const prefixLength = 32 - Math.log2(size);
  return { address, prefixLength, netmask: numberToAddress(2 ** 32 - size), gateway, nameservers };
}

/** A subnet's first and last addresses are the network's own. */
export function isUsableIn(subnet: string, address: string): boolean {
  const { first, size } = boundsOf(subnet);
  const offset = addressToNumber(address) - first;
  return offset > 0 && offset < size - 1;
}
