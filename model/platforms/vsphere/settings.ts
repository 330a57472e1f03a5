import * as v from "valibot";
import { anywhere, group, hostOnly, poolOnly, section, setting, topOnly, topOrPool } from "../../setting";
import { cidr, flag, integer, ipv4, matching, text } from "../../values";

const placementEntries = {
  datacenter: setting(topOnly, "delete", text, "The name of the datacenter."),
  cluster: setting(topOrPool, "in-place", text, "The compute cluster that runs the machines."),
  resourcePool: setting(
    anywhere,
    "in-place",
    v.optional(text),
    "An existing resource pool, as a path within the cluster. Without it, the cluster's root pool.",
  ),
  esxiHost: setting(
    anywhere,
    "in-place",
    v.optional(text),
    "The ESXi host to place a machine on. Without it, DRS chooses.",
  ),
  antiAffinity: setting(
    topOrPool,
    "nothing",
    v.optional(flag, false),
    "A DRS rule keeps a pool's machines on different ESXi hosts.",
  ),
  datastore: setting(
    anywhere,
    "new-hosts",
    text,
    "The datastore for a machine and, unless they name another, its data disks.",
  ),
  folder: setting(
    topOnly,
    "in-place",
    v.optional(matching(/^[^/\p{Cc}]+(?:\/[^/\p{Cc}]+)*$/u, "a path such as teams/lab, with no slash at either end")),
    "The machines' folder. Muster makes its last part. Without it, the environment's name.",
  ),
  existingFolder: setting(
    topOnly,
    "nothing",
    v.optional(flag, false),
    "The folder exists already, so Muster neither makes nor deletes it.",
  ),
};

const imageEntries = {
  library: setting(
    anywhere,
    "new-hosts",
    v.optional(text),
    "An existing content library, in which `image` names an item. Without it, `image` is a template's name, path or UUID.",
  ),
  ova: group({
    url: setting(
      topOnly,
      "new-hosts",
      v.optional(matching(/^https?:\/\/[!-~]+$/, "an http or https URL")),
      "An OVA to import into a content library of the cluster's own. Hosts with no `image` are cloned from it.",
    ),
    sha256: setting(
      topOnly,
      "new-hosts",
      v.optional(matching(/^[\da-f]{64}$/, "64 lower-case hexadecimal digits")),
      "The OVA's SHA-256, which is checked before the import.",
    ),
  }),
  guestId: setting(
    anywhere,
    "new-hosts",
    v.optional(matching(/^\w+$/, "a guest id, such as rhel9_64Guest")),
    "The guest id of a template that `image` gives by UUID. With it, the template is not looked up.",
  ),
  firmware: setting(
    anywhere,
    "new-hosts",
    v.optional(v.picklist(["efi", "bios"])),
    "Without it, the template's; `efi` for an image that is not looked up, or that comes from a library.",
  ),
};

const hardwareEntries = {
  cores: setting(anywhere, "restart", v.optional(integer(1, 768), 2), "Virtual CPUs, all in one socket."),
  memoryMiB: setting(anywhere, "restart", v.optional(integer(4), 4096), "Memory, in a multiple of 4."),
  cpuReservationMHz: setting(
    anywhere,
    "in-place",
    v.optional(integer(0), 0),
    "The CPU time that a machine is guaranteed.",
  ),
  memoryReservationMiB: setting(
    anywhere,
    "in-place",
    v.optional(integer(0), 0),
    "The memory that is never ballooned or swapped.",
  ),
  latencySensitivity: setting(
    anywhere,
    "in-place",
    v.optional(v.picklist(["low", "normal", "medium", "high"]), "normal"),
    "`high` needs all memory reserved. A running machine takes up a change when it is next powered on.",
  ),
  nestedVirtualization: setting(
    anywhere,
    "restart",
    v.optional(flag, false),
    "Lets the guest run virtual machines of its own.",
  ),
  hardwareVersion: setting(
    anywhere,
    "new-hosts",
    v.optional(v.picklist([13, 14, 15, 17, 18, 19, 20, 21, 22])),
    "The virtual hardware version, no lower than the image's. Without it, the image's.",
  ),
  keepForeignDisks: setting(
    anywhere,
    "nothing",
    v.optional(flag, false),
    "Leaves alone the disks that a storage driver, such as vSphere CSI, attaches. Adding or removing a data disk then takes a rebuild.",
  ),
};

const networkEntries = {
  network: setting(anywhere, "new-hosts", text, "The port group that a machine joins."),
  address: setting(
    hostOnly,
    "replace",
    v.optional(ipv4),
    "The host's address. With `subnet` it is static; without, it is what your DHCP server has reserved for the host.",
  ),
  firstAddress: setting(
    poolOnly,
    "replace",
    v.optional(ipv4),
    "The `address` of host 1. Host 2 has the next, and so on.",
  ),
  subnet: setting(
    anywhere,
    "replace",
    v.optional(cidr),
    "The network's range, for static addresses. Without it, hosts use DHCP.",
  ),
  gateway: setting(
    anywhere,
    "new-hosts",
    v.optional(ipv4),
    "The default route of a host with a static address. Without it, there is none.",
  ),
  nameservers: setting(
    anywhere,
    "new-hosts",
    v.optional(v.array(ipv4), []),
    "The DNS servers of a host with a static address.",
  ),
  interface: setting(
    anywhere,
    "new-hosts",
    v.optional(matching(/^[\w.-]{1,15}$/, "an interface name, such as ens192")),
    "The guest's name for its network card, for a static address. Without it, Netplan and Ignition find the card, and other systems take `ens192`.",
  ),
  macAddress: setting(
    hostOnly,
    "new-hosts",
    v.optional(matching(/^[\da-f]{2}(?::[\da-f]{2}){5}$/i, "a MAC address, such as 00:50:56:00:00:01")),
    "A fixed MAC address, for a DHCP reservation. Without it, vCenter chooses.",
  ),
};

export const vsphereSettings = section("vsphere", {
  ...placementEntries,
  ...imageEntries,
  ...hardwareEntries,
  ...networkEntries,
});

/** One SCSI controller has 15 places, and the root disk takes the first. */
export const maxDataDisks = 14;

export const vsphereDiskSettings = section("vsphere", {
  datastore: setting(anywhere, "new-hosts", v.optional(text), "The disk's datastore. Without it, the host's."),
  unit: setting(
    anywhere,
    "new-hosts",
    v.optional(integer(1, maxDataDisks)),
    "The disk's place on the SCSI controller. Without it, one that follows from the disk's name.",
  ),
});

/** The values of `type` on a disk, as the provider spells them. */
export const diskTypes = ["thin", "lazy", "eagerZeroedThick"];
