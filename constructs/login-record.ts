// A machine keeps the login and the host key that it was made with, whatever the file says later. So each platform
// stores one line of text with the machine, in an attribute that is set only at creation, and logins read that line.
import type { Host } from "../model/cluster";
import type { HostKey } from "./machine";
import { slot } from "./text";

const label = "muster-login:";
const pattern = `${label} (?P<user>[\\w.-]+) readiness=(?P<readiness>\\w+) ?(?P<host_key>[\\w+/= -]*)`;

/** The line, as plain text with a slot. */
export function loginRecord({ settings }: Host, hostKey: HostKey | undefined): string {
  return `${label} ${settings.ssh.user} readiness=${settings.readiness}${hostKey ? ` ${slot(hostKey.publicKey)}` : ""}`;
}

/** The same line for a machine that was made without readiness, or without a host key. All are bare expressions. */
export function asMadeWithout(record: string, noReadiness: string, noHostKey: string): string {
  const withReadiness = `replace(${record}, "readiness=true", ${noReadiness} ? "readiness=false" : "readiness=true")`;
  return `replace(${withReadiness}, "/ ecdsa-.*/", ${noHostKey} ? "" : "$0")`;
}

/**
 * A bare expression for an object of `user`, `readiness` and `host_key`, from one for any text that holds the line.
 * A machine that was adopted, or made before there were such lines, has none, and gets `userOtherwise`.
 */
export function readLoginRecord(text: string, userOtherwise: string): string {
  // First-boot data is sensitive as a whole, for the private key in it.
  const found = `regex(${JSON.stringify(pattern)}, nonsensitive(sensitive(${text})))`;
  return `try(${found}, { user = ${userOtherwise}, readiness = "unknown", host_key = "" })`;
}
