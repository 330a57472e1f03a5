import * as v from "valibot";
import { backendSchema } from "./backend";
import { limits } from "./limits";
import type { Platform } from "./platform";
import type { Profile } from "./profile";
import {
  anywhere,
  group,
  hostOnly,
  poolOnly,
  poolOrHost,
  setting,
  topOnly,
  type Resolved,
  type Schema,
  type Section,
} from "./setting";
import {
  absolutePath,
  cidr,
  dnsName,
  flag,
  freeMapping,
  freeText,
  identifier,
  integer,
  matching,
  operatorPath,
  port,
  publicKey,
  text,
  userName,
} from "./values";

const hostNumber = integer(1, 99_999);
const roleName = matching(/^[a-z][\w-]*$/i, "a role name of letters, digits, _ and -");

const secretName = matching(
  /^(?!(?:count|depends_on|for_each|lifecycle|locals|path|providers|source|version|ssh_\w+_key)$)[a-z][a-z0-9_]*$/,
  "a name of lower-case letters, digits and _ that Terraform, the shell and Muster do not use, such as api_token",
);

const step = v.object({
  name: v.optional(text),
  run: v.optional(freeText),
  reboot: v.optional(flag),
  timeoutSeconds: v.optional(integer(1)),
  secrets: v.optional(v.array(secretName)),
});
export type Step = v.InferOutput<typeof step>;

const firewallRule = v.object({
  protocol: v.optional(v.picklist(["tcp", "udp", "icmp", "all"]), "tcp"),
  ports: v.optional(v.array(matching(/^\d{1,5}(?:-\d{1,5})?$/, "a port such as 443, or a range such as 8000-8100"))),
  from: v.pipe(
    v.array(v.union([v.literal("cluster"), cidr])),
    v.minLength(1, "is empty. Name a CIDR range, or write cluster."),
  ),
  pools: v.optional(v.array(identifier)),
});

const rootDiskEntries = {
  sizeGiB: setting(
    anywhere,
    "new-hosts",
    v.optional(integer(1, 65_536)),
    "The size of the disk that a host boots from. Without it, the profile's default or the platform's.",
  ),
  type: setting(anywhere, "new-hosts", v.optional(text), "The platform's volume type. Without it, its default."),
};

const diskEntries = {
  sizeGiB: setting(anywhere, "in-place", integer(1, 65_536), "The disk's size. It can grow, and never shrink."),
  type: setting(anywhere, "new-hosts", v.optional(text), "The platform's volume type. Without it, its default."),
  mount: setting(
    anywhere,
    "in-place",
    v.optional(absolutePath),
    "Where the disk is mounted. Without it, the disk is attached and left unformatted.",
  ),
  filesystem: setting(
    anywhere,
    "new-hosts",
    v.optional(v.picklist(["ext4", "xfs"]), "ext4"),
    "What a blank disk is formatted with. A disk that may hold data is never formatted.",
  ),
  scratch: setting(
    anywhere,
    "nothing",
    v.optional(flag, false),
    "The disk holds nothing to keep, so it is not guarded.",
  ),
};
export type DiskSettings = Resolved<typeof diskEntries>;

const removedDisk = setting(
  anywhere,
  "delete",
  v.literal("removed"),
  "`removed`, in place of a disk's settings, deletes that disk with its data, or declines an inherited one.",
);

const sshEntries = {
  user: setting(
    anywhere,
    "new-hosts",
    userName,
    "The login. First boot gives this name to the image's default user, and a live host keeps the one that it has.",
  ),
  allowFrom: setting(topOnly, "nothing", v.optional(v.array(cidr), []), "The ranges that may reach SSH."),
  publicKeys: setting(
    topOnly,
    "in-place",
    v.optional(v.pipe(v.array(publicKey), v.minLength(1, "is empty. List a key, or leave the setting out."))),
    "The keys that may log in. Without it, the variable `ssh_public_key`, or else `privateKeyFile` with `.pub` added.",
  ),
  privateKeyFile: setting(
    topOnly,
    "nothing",
    v.optional(operatorPath, "~/.ssh/id_ed25519"),
    "The key that `ssh_config` names, and that readiness uses unless the variable `ssh_private_key` is set.",
  ),
  agent: setting(
    topOnly,
    "nothing",
    v.optional(flag, false),
    "Readiness logs in with your SSH agent. Terraform then also forwards the agent to each host.",
  ),
  address: setting(
    anywhere,
    "nothing",
    v.optional(v.picklist(["public", "private"])),
    "The address that SSH dials. Without it, the private one behind a bastion, and otherwise a public one if there is one.",
  ),
  timeoutSeconds: setting(
    anywhere,
    "nothing",
    v.optional(integer(1), 600),
    "How long a host may take for each of: accepting a login, first boot, showing a disk, and a reboot.",
  ),
  makeHostKey: setting(
    anywhere,
    "new-hosts",
    v.optional(flag, true),
    "First boot gives the machine a host key, by which it is verified. `false` is for an image without cloud-init, or to keep that key out of the state.",
  ),
  hostKey: setting(
    hostOnly,
    "nothing",
    v.optional(publicKey),
    "The line of `/etc/ssh/ssh_host_ecdsa_key.pub` on a machine to which Muster gave no host key. Without it, such a machine is sent no secret.",
  ),
  bastion: group({
    host: setting(topOnly, "nothing", v.optional(dnsName), "The name or address of an existing jump host."),
    pool: setting(
      topOnly,
      "nothing",
      v.optional(identifier),
      "A pool whose first host is the jump host. It takes no default role.",
    ),
    user: setting(
      topOnly,
      "nothing",
      v.optional(userName),
      "The login on `host`. Without it, `ssh.user` as first deployed.",
    ),
    hostKey: setting(
      topOnly,
      "nothing",
      v.optional(publicKey),
      "The line of `/etc/ssh/ssh_host_ecdsa_key.pub` on `host`. Readiness needs it to verify any host behind.",
    ),
    port: setting(topOnly, "nothing", v.optional(port, 22), "The SSH port of `host`."),
  }),
};

const commonEntries = {
  platform: setting(topOnly, "delete", text, "What makes the machines."),
  profile: setting(topOnly, "new-hosts", text, "The workload: default pools, roles, ports and the installer's files."),
  domain: setting(topOnly, "new-hosts", v.optional(dnsName), "Added to each host's name to make its FQDN."),
  count: setting(
    poolOnly,
    "delete",
    v.optional(integer(0, limits.hosts), 1),
    "The number of live hosts. Raising it adds hosts; lowering it deletes the highest numbers, unless they are guarded.",
  ),
  retired: setting(
    poolOnly,
    "delete",
    v.optional(v.array(hostNumber), []),
    "Host numbers to skip. Listing a live host deletes it with its disks.",
  ),
  roles: setting(
    poolOrHost,
    "new-hosts",
    v.optional(v.union([v.array(roleName), v.record(roleName, v.union([v.literal("all"), integer(0)]))]), []),
    "A list of roles for every host, or a mapping from each role to how many of the first hosts take it (or `all`).",
  ),
  name: setting(hostOnly, "new-hosts", v.optional(text), "The host's name. Without it, the profile chooses."),
  image: setting(anywhere, "new-hosts", v.optional(text), "The image to boot, in the platform's terms."),
  size: setting(anywhere, "restart", v.optional(text), "The flavor, instance type, plan or VM size."),
  zones: setting(
    anywhere,
    "new-hosts",
    v.optional(v.array(text), []),
    "Availability zones, taken in turn by host number. Without it, the platform chooses.",
  ),
  tags: setting(anywhere, "in-place", v.optional(v.record(text, freeText), {}), "Tags for machines and disks."),
  rootDisk: group(rootDiskEntries),
  disks: v.optional(v.record(identifier, v.union([removedDisk, v.object(diskEntries)])), {}),
  ssh: group(sshEntries),
  firewall: group({
    allowFrom: setting(
      topOnly,
      "nothing",
      v.optional(v.array(cidr)),
      "The ranges that may reach the profile's client ports, such as an API. Without it, the private ranges of `ssh.allowFrom`, and its public ones of /16 or narrower.",
    ),
    rules: setting(
      topOnly,
      "nothing",
      v.optional(v.array(firewallRule), []),
      "More inbound rules, each with `from` (CIDR ranges or `cluster`), `protocol` (`tcp`, `udp`, `icmp` or `all`), `ports`, and `pools` if not all.",
    ),
  }),
  cloudInit: setting(
    anywhere,
    "new-hosts",
    v.optional(freeMapping, {}),
    "Your own cloud-config, merged into Muster's: lists are appended, and other values win.",
  ),
  steps: setting(
    anywhere,
    "new-hosts",
    v.optional(v.array(v.union([freeText, step])), []),
    "Shell scripts that run once on each machine, as root. Each is a script, or has `run`, `name`, `reboot`, `timeoutSeconds` (1800) and `secrets`.",
  ),
  rerunSteps: setting(
    anywhere,
    "in-place",
    v.optional(integer(0), 0),
    "Raise it to run the steps again, with their reboots, one host at a time.",
  ),
  readiness: setting(
    topOnly,
    "in-place",
    v.optional(flag, true),
    "`false` is for runs with no route to the hosts: nothing waits, no disk is mounted and no step runs.",
  ),
  vars: setting(anywhere, "nothing", v.optional(freeMapping, {}), "Ansible variables for `inventory.yaml`."),
  generation: setting(
    hostOnly,
    "replace",
    v.optional(integer(0), 0),
    "Change it to rebuild this host from the present image. Its data disks stay.",
  ),
  stateful: setting(
    anywhere,
    "nothing",
    v.optional(flag),
    "The host's own root disk holds data, so the host is guarded. Without it, the host's roles decide.",
  ),
  protect: setting(
    anywhere,
    "nothing",
    v.optional(flag, true),
    "Refuse any plan that deletes a data disk or a stateful host. `false` lifts that, as a destroy needs.",
  ),
  adopt: group({
    id: setting(hostOnly, "nothing", v.optional(text), "The id of a running machine to import as this host."),
    disks: setting(
      hostOnly,
      "nothing",
      v.optional(v.record(identifier, text), {}),
      "The ids of that machine's disks, by their names under `disks`.",
    ),
  }),
  backend: backendSchema,
};

/** Every common setting as it applies to one cluster, pool or host. Sections are read with `Section.of`. */
export type Settings = Resolved<typeof commonEntries>;

function sections(candidates: readonly (Section | undefined)[]): v.ObjectEntries {
  const present = candidates.filter((candidate) => candidate !== undefined);
  return Object.fromEntries(present.map(({ key, entries }) => [key, group(entries)]));
}

/** The common settings, with the sections of these platforms and profiles. A file has one of each. */
export function settingsSchema(
  platforms: readonly Platform[],
  profiles: readonly Profile[],
): v.ObjectSchema<v.ObjectEntries, undefined> {
  const disk = v.object({ ...diskEntries, ...sections(platforms.map((each) => each.diskSettings)) });
  return v.object({
    ...commonEntries,
    rootDisk: group({ ...rootDiskEntries, ...sections(platforms.map((each) => each.rootDiskSettings)) }),
    disks: v.optional(v.record(identifier, v.union([removedDisk, disk])), {}),
    ...sections([...platforms, ...profiles].map((each) => each.settings)),
  });
}

/** A whole file: the same settings at three levels. Each declaration says at which of them it may stand. */
export function fileSchema({ entries }: v.ObjectSchema<v.ObjectEntries, undefined>): Schema {
  const hosts = v.record(hostNumber as unknown as v.GenericSchema<string>, v.object(entries));
  return v.object({ ...entries, pools: v.record(identifier, v.object({ ...entries, hosts })) });
}
