// The nodes of an openshift4-vmware-upi inventory, as pools.
import { isIPv4 } from "node:net";
import { isDeepStrictEqual } from "node:util";
import { maxDataDisks } from "../../../model/platforms/vsphere/settings";
import { addressToNumber, numberToAddress } from "../../../model/values";
import { minRootGiB } from "../../../profiles/openshift4/checks";
import { nodeKinds, type NodeRole } from "../../../profiles/openshift4/nodes";
import type { Entry, Scopes } from "../entry";
import { Blank, type Draft, type DraftMapping } from "../output";

export interface InventoryHost {
  readonly entry: Entry;
  /** Its own variables, then those of its groups. */
  readonly vars: Scopes;
}

interface Node {
  readonly name: string;
  readonly role: NodeRole;
  readonly address: Draft;
  /** Settings that may move up to the pool or the top: under `vsphere`, and beside it. */
  readonly vsphere: DraftMapping;
  readonly storage: DraftMapping;
}

const networkKeys = ["subnet", "gateway", "nameservers", "interface"];
/** vSphere gives this unit to the controller itself, and Muster's numbering leaves it out. */
const controllerUnit = 7;

/** A figure that OpenShift does not support is not raised silently, since that would resize a live node. */
export function atLeast(entry: Entry, least: number): Draft {
  const value = entry.integer();
  if (typeof value !== "number" || value >= least) return value;
  return entry.blank(`OpenShift needs at least ${least}`, `${least} or more; the inventory has ${value}`);
}

function roleOf(name: string, type: Entry): NodeRole {
  const written = type.knownText();
  if (written === undefined)
    return /bootstrap/i.test(name) ? "bootstrap" : /master|control/i.test(name) ? "control-plane" : "compute";
  if (Object.hasOwn(nodeKinds, written)) return written as NodeRole;
  throw type.fault(`is no type of node. Write one of: ${Object.keys(nodeKinds).join(", ")}.`);
}

function prefixLength(mask: string): number {
  if (/^\/?\d{1,2}$/.test(mask)) return Number(mask.replace("/", ""));
  return isIPv4(mask) ? 32 - Math.log2(2 ** 32 - addressToNumber(mask)) : NaN;
}

function subnetOf(address: Draft, mask: Entry): Draft {
  const text = mask.text();
  if (typeof text !== "string" || typeof address !== "string")
    return new Blank("the nodes' network, such as 192.0.2.0/24");
  const bits = prefixLength(text);
  if (!Number.isInteger(bits) || bits > 32) throw mask.fault("is not a netmask. Write one such as 255.255.255.0.");
  const number = addressToNumber(address);
  return `${numberToAddress(number - (number % 2 ** (32 - bits)))}/${bits}`;
}

function network(vars: Scopes, address: Draft): DraftMapping {
  if (!(vars.get("use_static_ip").flag() ?? vars.get("gateway").isSet)) {
    vars.skip("use_static_ip is off", "gateway", "mask", "dns", "interface");
    return {};
  }
  const nameservers = vars
    .get("dns")
    .texts()
    .flatMap((each): Draft[] => (typeof each === "string" ? each.split(/[\s,]+/) : [each]));
  return {
    subnet: subnetOf(address, vars.get("mask")),
    gateway: vars.get("gateway").text(),
    nameservers: nameservers.length > 0 ? nameservers : [new Blank("the address of a DNS server")],
    interface: vars.get("interface").text(),
  };
}

function storage(list: Entry): DraftMapping {
  let rootDisk: Draft;
  const disks: Record<string, Draft> = {};
  for (const disk of list.items()) {
    disk.get("type").skip("the original made every disk thin");
    const [named, old] = [disk.get("controller_number"), disk.get("scsi_controller")];
    const controller = (named.isSet ? named : old).knownInteger() ?? 0;
    const unit = disk.get("unit_number").knownInteger();
    const name = `disk${controller > 0 ? `${controller}-` : ""}${unit}`;
    if (unit === undefined || Object.hasOwn(disks, name))
      throw disk.fault("needs a unit_number of its own. Give it one.");
    if (controller === 0 && unit === 0) {
      disk.get("datastore").skip("the boot disk is on its node's datastore");
      rootDisk = { sizeGiB: atLeast(disk.get("size_gb"), minRootGiB) };
      continue;
    }
    const place = unit > controllerUnit ? unit - 1 : unit;
    disks[name] = {
      sizeGiB: disk.get("size_gb").integer() ?? new Blank("the disk's size in GiB"),
      vsphere: {
        datastore: disk.get("datastore").text(),
        unit: controller === 0 && place <= maxDataDisks ? place : undefined,
      },
    };
  }
  return { rootDisk, disks };
}

function readNode({ entry, vars }: InventoryHost): Node {
  if (entry.name.includes("["))
    throw entry.fault("is a range of hosts, and each node needs its own address. List them one by one.");
  entry.use();
  vars.skip("OpenShift 4.4 and later need no etcd records", "etcd_name");
  const [name = ""] = entry.name.split(".");
  const role = roleOf(name, vars.get("node_type"));
  const ip = vars.get("ip");
  const address = ip.text() ?? new Blank("the node's address");
  if (typeof address === "string" && !isIPv4(address))
    throw ip.fault("is not an IPv4 address. Write one such as 192.0.2.21.");
  const latency = vars.get("latencySensitivity").text();
  const vsphere = {
    datastore: vars.get("datastore").text(),
    esxiHost: vars.get("hypervisor").text(),
    cores: atLeast(vars.get("cores"), nodeKinds[role].cores),
    memoryMiB: atLeast(vars.get("memory"), nodeKinds[role].memoryMiB),
    cpuReservationMHz: vars.get("cpu_reservation").integer(),
    memoryReservationMiB: vars.get("mem_reservation").integer(),
    latencySensitivity: typeof latency === "string" ? latency.toLowerCase() : latency,
    nestedVirtualization: vars.get("nested_virt").flag(),
    ...network(vars, address),
  };
  return { name, role, address, vsphere, storage: storage(vars.get("disks")) };
}

/** Compute nodes whose names differ only in their number share a pool. */
function poolNameOf({ name, role }: Node): string {
  if (role !== "compute") return role === "bootstrap" ? "bootstrap" : "master";
  const stem = /^[a-z](?:[a-z0-9-]{0,38}[a-z])?(?=[-\d]*$)/.exec(name.toLowerCase())?.[0];
  return stem === undefined || ["bootstrap", "master", "all", "ungrouped"].includes(stem) ? "worker" : stem;
}

/** The settings on which all agree. */
function common(all: readonly DraftMapping[]): DraftMapping {
  return Object.fromEntries(
    Object.entries(all[0] ?? {}).filter(([key, value]) => all.every((each) => isDeepStrictEqual(each[key], value))),
  );
}

function without(settings: DraftMapping, inherited: DraftMapping): DraftMapping {
  return Object.fromEntries(
    Object.entries(settings).filter(([key, value]) => !isDeepStrictEqual(inherited[key], value)),
  );
}

function pool(nodes: readonly Node[], top: DraftMapping): DraftMapping {
  const vsphere = common(nodes.map((node) => node.vsphere));
  const shared = common(nodes.map((node) => node.storage));
  const hosts = nodes.map(({ name, address, ...own }, index) => [
    index + 1,
    { name, vsphere: { address, ...without(own.vsphere, { ...top, ...vsphere }) }, ...without(own.storage, shared) },
  ]);
  return { count: nodes.length, vsphere: without(vsphere, top), ...shared, hosts: Object.fromEntries(hosts) };
}

/** The pools, and the settings under `vsphere` that they share. Each setting stands at the highest level that it can. */
export function convertNodes(
  hosts: readonly InventoryHost[],
  datastore: Entry,
): { top: DraftMapping; pools: DraftMapping } {
  const nodes = hosts.map(readNode);
  const shared = common(nodes.map((node) => node.vsphere));
  const top = {
    datastore: datastore.text() ?? nodes[0]?.vsphere.datastore ?? new Blank("the name of a datastore"),
    ...Object.fromEntries(networkKeys.map((key) => [key, shared[key]])),
  };
  const members = new Map<string, Node[]>();
  for (const node of nodes) {
    const name = poolNameOf(node);
    if (!members.has(name)) members.set(name, []);
    members.get(name)?.push(node);
  }
  return { top, pools: Object.fromEntries([...members].map(([name, each]) => [name, pool(each, top)])) };
}
