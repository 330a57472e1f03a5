// The kinds of value that settings are made of. Each message ends with the remedy.
import { isIPv4 } from "node:net";
import * as v from "valibot";
import { publicKeyFault } from "./public-key";

export type Value<T> = v.GenericSchema<T>;

/** Stands where `muster convert` could not tell a value. No setting accepts it. */
export const unfilled = "FILL_IN";

export const flag = v.boolean();

/** Any text, even none or several lines. */
export const freeText = v.string();

export const text: Value<string> = v.pipe(
  v.string(),
  v.regex(/^[^\p{Cc}]+$/u, "must be one line of text. Remove line breaks, or leave the setting out if it is empty."),
);

export function matching(pattern: RegExp, wanted: string): Value<string> {
  return v.pipe(
    v.string(),
    v.regex(pattern, ({ input }) => `${JSON.stringify(input)} is not valid here. Write ${wanted}.`),
  );
}

export function integer(least: number, most: number = 2 ** 31 - 1): Value<number> {
  const message = ({ input }: { input: number }): string =>
    `${input} is out of range. Write a whole number from ${least} to ${most}.`;
  return v.pipe(v.number(), v.integer(message), v.minValue(least, message), v.maxValue(most, message));
}

export const port = integer(1, 65535);

/** Pool and disk names. They have no underscore because logical ids join them with one. */
export const identifier = matching(
  /^[a-z](?:[a-z0-9-]{0,38}[a-z0-9])?$/,
  "up to 40 lower-case letters, digits and inner hyphens, starting with a letter",
);

export const dnsName = matching(
  /^(?=.{1,253}$)[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?(?:\.[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?)*$/i,
  "a DNS name, such as lab.example.net, with at most 63 characters between dots",
);

export const userName = matching(/^[a-z_][a-z0-9_.-]{0,31}$/i, "a login name, such as rocky");

export const absolutePath = matching(
  /^(?:\/(?!\.\.?(?:\/|$))[\w.@+-]+)+$/,
  "an absolute path of letters, digits and . _ @ + -, such as /srv/data",
);

/** A path on the machine that deploys. */
export const operatorPath = matching(
  /^(?:~\/|\/)[^\p{Cc}"%$\\]+$/u,
  'a path that starts with ~/ or /, without " % $ or \\',
);

export const ipv4: Value<string> = v.pipe(
  v.string(),
  v.check(isIPv4, ({ input }) => `${JSON.stringify(input)} is not an IPv4 address. Write one such as 192.0.2.10.`),
);

export function isUuid(id: string): boolean {
  return /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(id);
}

export function addressToNumber(address: string): number {
  return address.split(".").reduce((sum, part) => sum * 256 + Number(part), 0);
}

export function numberToAddress(value: number): string {
  return [24, 16, 8, 0].map((shift) => (value >>> shift) & 255).join(".");
}

function cidrFault(range: string): string | undefined {
  if (isIPv4(range)) return `"${range}" has no prefix length. For that one address, write ${range}/32.`;
  const [, address = "", bits] = /^([\d.]+)\/(3[0-2]|[12]?\d)$/.exec(range) ?? [];
  if (!isIPv4(address)) return `${JSON.stringify(range)} is not an IPv4 CIDR range. Write one such as 203.0.113.0/24.`;
  const first = addressToNumber(address) - (addressToNumber(address) % 2 ** (32 - Number(bits)));
  if (numberToAddress(first) === address) return undefined;
  return `"${range}" starts inside its range. Write ${numberToAddress(first)}/${bits}, or ${address}/32 for the one address.`;
}

function checkedBy(faultOf: (text: string) => string | undefined): Value<string> {
  return v.pipe(
    v.string(),
    v.check(
      (input) => faultOf(input) === undefined,
      ({ input }) => faultOf(input) ?? "",
    ),
  );
}

export const cidr = checkedBy(cidrFault);

export const publicKey = checkedBy(publicKeyFault);

/** A mapping whose content belongs to another program, such as cloud-init or Ansible. */
export const freeMapping = v.record(v.string(), v.unknown());
