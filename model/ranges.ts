// Arithmetic on IPv4 CIDR ranges that have passed the `cidr` check.
import { addressToNumber } from "./values";

export interface Bounds {
  readonly first: number;
  readonly size: number;
}

export function boundsOf(range: string): Bounds {
  const [address = "", bits] = range.split("/");
  return { first: addressToNumber(address), size: 2 ** (32 - Number(bits)) };
}

export function isWithin(range: string, ...outerRanges: string[]): boolean {
  const { first, size } = boundsOf(range);
  return outerRanges.map(boundsOf).some((outer) => outer.first <= first && first + size <= outer.first + outer.size);
}

/** Two CIDR ranges are either apart, or one holds the other. */
export function overlaps(one: string, other: string): boolean {
  return isWithin(one, other) || isWithin(other, one);
}

/** Not routed on the Internet. VPNs hand out addresses of the last range too. */
export function isPrivate(range: string): boolean {
  return isWithin(range, "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "127.0.0.0/8", "100.64.0.0/10");
}

/** Set aside for examples by RFC 5737. */
export function isForDocumentation(range: string): boolean {
  return isWithin(range, "192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24");
}
