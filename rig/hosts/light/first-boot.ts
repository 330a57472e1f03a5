// What a light host takes from its user data, which it does not run.
import { parseDocument } from "yaml";
import type { RunningMachine } from "../../stand-in";

export interface Login {
  readonly name: string;
  readonly keys: readonly string[];
}

interface CloudUser {
  readonly name?: string;
  readonly ssh_authorized_keys?: readonly string[];
}

interface UserData {
  readonly user?: string | CloudUser;
  readonly users?: readonly (string | CloudUser)[];
  readonly ssh_authorized_keys?: readonly string[];
  readonly disable_root?: boolean;
  readonly ssh_keys?: { readonly ecdsa_private?: string };
  readonly passwd?: { readonly users?: readonly { name: string; sshAuthorizedKeys?: readonly string[] }[] };
  readonly storage?: { readonly files?: readonly { path: string; contents: { source: string } }[] };
}

export const hostKeyPath = "/etc/ssh/ssh_host_ecdsa_key";

/** Ignition's JSON is YAML too. */
function userDataOf({ userData = "" }: RunningMachine): UserData {
  return parseDocument(userData, { version: "1.1" }).toJS() ?? {};
}

function asUser(user: string | CloudUser): CloudUser {
  return typeof user === "string" ? { name: user } : user;
}

/** Who takes the machine's keys: the login that its user data names, or else the image's users. */
function defaultUsersOf(machine: RunningMachine): readonly string[] {
  const { user = {}, disable_root: disablesRoot } = userDataOf(machine);
  const name = asUser(user).name ?? (disablesRoot === false ? "root" : undefined);
  return name === undefined ? (machine.imageUsers ?? []) : [name];
}

export function loginsOf(machine: RunningMachine): Login[] {
  const { users = [], ssh_authorized_keys: cloudKeys = [], passwd } = userDataOf(machine);
  const ignitionKeys = passwd?.users?.flatMap(({ sshAuthorizedKeys = [] }) => sshAuthorizedKeys) ?? [];
  const keys = [...machine.loginKeys, ...cloudKeys, ...ignitionKeys];
  const further = [users].flat().map(asUser);
  return [
    ...defaultUsersOf(machine).map((name) => ({ name, keys })),
    ...further.flatMap(({ name, ssh_authorized_keys: keys = [] }) =>
      name && name !== "default" ? { name, keys } : [],
    ),
  ];
}

/** The private ECDSA host key that the machine is given, if any. */
export async function hostKeyOf(machine: RunningMachine): Promise<string | undefined> {
  const { ssh_keys: keys, storage } = userDataOf(machine);
  const file = storage?.files?.find(({ path }) => path === hostKeyPath);
  if (file?.contents.source.startsWith("data:")) return (await fetch(file.contents.source)).text();
  return keys?.ecdsa_private ?? machine.imageHostKey;
}
