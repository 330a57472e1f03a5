import ipaddr from "ipaddr.js";
import type { FileSettings } from "./environment-file";

const usualAddress = "198.19.255.254";

/** In no range that a file would list, short of the whole world. */
export const strangerAddress = "100.127.255.254";

/** An address that the file lets in: its bastion's, or another of `ssh.allowFrom`. */
export function operatorAddress({ ssh }: FileSettings): string {
  const listed = [ssh?.allowFrom ?? []].flat().map((range: string) => (range.includes("/") ? range : `${range}/32`));
  const ranges = listed.filter((range) => ipaddr.IPv4.isValidCIDR(range));
  const candidates = [ssh?.bastion?.host, usualAddress].filter((each) => ipaddr.IPv4.isValidFourPartDecimal(each));
  const isListed = (address: string): boolean =>
    ranges.some((range) => ipaddr.IPv4.parse(address).match(ipaddr.IPv4.parseCIDR(range)));
  // The stand-ins number their machines from the start of a range, so none has its last address.
  return (
    candidates.find(isListed) ??
    (ranges[0] ? ipaddr.IPv4.broadcastAddressFromCIDR(ranges[0]).toString() : candidates[0])
  );
}
