import { randomBytes, randomUUID } from "node:crypto";
import { isIP } from "node:net";
import * as v from "valibot";
import { ApiError } from "../../api-server";
import {
  type Cloud,
  type FloatingIp,
  type Network,
  type Port,
  projectId,
  type SecurityGroup,
  type SecurityGroupRule,
} from "./cloud";
import type { Collection, Stored } from "./collection";
import { bodyOf, noContent, type Route, shortText } from "./requests";

const labels = { name: v.optional(shortText), description: v.optional(shortText) };
const portChange = v.strictObject({
  ...labels,
  admin_state_up: v.optional(v.boolean()),
  security_groups: v.optional(v.array(v.string())),
});
const newPort = v.strictObject({
  ...portChange.entries,
  network_id: v.string(),
  fixed_ips: v.optional(v.strictTuple([v.strictObject({ ip_address: v.string() })])),
});
const floatingIpChange = v.strictObject({ description: labels.description, port_id: v.nullish(v.string()) });
const newFloatingIp = v.strictObject({ ...floatingIpChange.entries, floating_network_id: v.string() });
const groupLabels = v.strictObject(labels);
const portNumber = v.optional(v.pipe(v.number(), v.minValue(0), v.maxValue(65535)));
const newRule = v.strictObject({
  description: labels.description,
  security_group_id: v.string(),
  direction: v.picklist(["ingress", "egress"]),
  ethertype: v.picklist(["IPv4", "IPv6"]),
  protocol: v.optional(v.string()),
  port_range_min: portNumber,
  port_range_max: portNumber,
  remote_group_id: v.optional(v.string()),
  remote_ip_prefix: v.optional(v.string()),
});
type NewRule = v.InferOutput<typeof newRule>;

export function addNetwork(cloud: Cloud, id: string, name: string, external: boolean): Network {
  const number = cloud.networks.all().length;
  return cloud.networks.add({
    id,
    name,
    status: "ACTIVE",
    subnets: [randomUUID()],
    "router:external": external,
    prefix: external ? `100.${64 + number}` : `10.${10 + number}`,
    addressesGiven: 0,
    preexisting: true,
  });
}

function nextAddress(network: Network): string {
  const index = network.addressesGiven++;
  return `${network.prefix}.${Math.floor(index / 240)}.${10 + (index % 240)}`;
}

export function createPort(cloud: Cloud, wanted: v.InferOutput<typeof newPort>): Port {
  const network = cloud.networks.get(wanted.network_id);
  const groups = wanted.security_groups ?? [cloud.securityGroups.named("default")?.id ?? ""];
  const address = wanted.fixed_ips?.[0].ip_address ?? nextAddress(network);
  if (!address.startsWith(`${network.prefix}.`))
    throw new ApiError(400, `IP address ${address} is not a valid IP for any of the subnets on the specified network.`);
  if (wanted.fixed_ips && cloud.ports.all().some((port) => port.fixed_ips[0].ip_address === address)) {
    throw new ApiError(409, `IP address ${address} already allocated in subnet ${network.subnets[0]}`);
  }
  return cloud.ports.add({
    ...{ admin_state_up: true, port_security_enabled: true, "binding:vnic_type": "normal" },
    ...wanted,
    id: randomUUID(),
    mac_address: `fa:16:3e${randomBytes(3).toString("hex").replace(/../g, ":$&")}`,
    fixed_ips: [{ subnet_id: network.subnets[0], ip_address: address }],
    security_groups: groups.map((id) => cloud.securityGroups.get(id).id),
    device_id: "",
    device_owner: "",
    status: "DOWN",
    tags: [],
  });
}

export function deletePort(cloud: Cloud, port: Port): void {
  for (const floatingIp of cloud.floatingIpsOf(port)) floatingIp.port_id = null;
  cloud.ports.delete(port.id);
  cloud.syncHost(port.device_id);
}

function checkPortIsFree(cloud: Cloud, floatingIp: FloatingIp, portId: string | null | undefined): void {
  if (portId && cloud.floatingIpsOf(cloud.ports.get(portId)).some((other) => other !== floatingIp)) {
    throw new ApiError(
      409,
      `Cannot associate floating IP with port ${portId}, as that fixed IP already has a floating IP.`,
    );
  }
}

function associate(cloud: Cloud, floatingIp: FloatingIp, portId: string | null | undefined): void {
  if (portId === undefined) return;
  const affected = [floatingIp.port_id, portId];
  floatingIp.port_id = portId || null;
  for (const id of affected) cloud.syncHost(cloud.ports.find(id ?? "")?.device_id);
}

function createFloatingIp(cloud: Cloud, wanted: v.InferOutput<typeof newFloatingIp>): FloatingIp {
  const network = cloud.networks.get(wanted.floating_network_id);
  if (!network["router:external"]) throw new ApiError(400, `Network ${network.id} is not a valid external network.`);
  const floatingIp = {
    ...wanted,
    id: randomUUID(),
    floating_ip_address: nextAddress(network),
    status: "ACTIVE",
    port_id: null,
    tags: [],
  };
  checkPortIsFree(cloud, floatingIp, wanted.port_id);
  associate(cloud, cloud.floatingIps.add(floatingIp), wanted.port_id);
  return floatingIp;
}

export function createSecurityGroup(cloud: Cloud, wanted: Omit<Stored, "id">): SecurityGroup {
  const group = cloud.securityGroups.add({ ...{ stateful: true }, ...wanted, id: randomUUID(), tags: [] });
  for (const ethertype of ["IPv4", "IPv6"]) {
    cloud.rules.add({
      id: randomUUID(),
      security_group_id: group.id,
      direction: "egress",
      ethertype,
      preexisting: true,
    });
  }
  return group;
}

function deleteSecurityGroup(cloud: Cloud, { id }: SecurityGroup): void {
  if (cloud.ports.all().some((port) => port.security_groups.includes(id)))
    throw new ApiError(409, `Security Group ${id} in use.`);
  for (const rule of cloud.rules.all()) {
    if (rule.security_group_id === id || rule.remote_group_id === id) cloud.rules.delete(rule.id);
  }
  cloud.securityGroups.delete(id);
}

function ruleFault(rule: NewRule): string | undefined {
  const { protocol, port_range_min: first, port_range_max: last, remote_ip_prefix: prefix } = rule;
  if (prefix && rule.remote_group_id) return "Only remote_ip_prefix or remote_group_id may be provided.";
  if (prefix && `IPv${isIP(prefix.split("/")[0] ?? "")}` !== rule.ethertype)
    return `Conflicting value ethertype ${rule.ethertype} for CIDR ${prefix}`;
  if (protocol === "ipv6-icmp" && rule.ethertype === "IPv4") return "Invalid ethertype IPv4 for protocol ipv6-icmp.";
  if (first === undefined && last === undefined) return undefined;
  if (!protocol) return "Must also specify protocol if port range is given.";
  if (protocol.endsWith("icmp"))
    return Math.max(first ?? 0, last ?? 0) > 255 ? "ICMP type and code must be 0 to 255." : undefined;
  if (!["tcp", "udp", "sctp"].includes(protocol)) return `Port range is not supported for protocol ${protocol}.`;
  return first && last && first <= last ? undefined : "For TCP/UDP protocols, port_range_min must be <= port_range_max";
}

/** What makes two rules the same to Neutron: not their descriptions, and "everywhere" equals no source at all. */
function ruleIdentity(rule: NewRule | SecurityGroupRule): string {
  const source = rule.remote_group_id ?? rule.remote_ip_prefix?.replace(/^(0\.0\.0\.0|::)\/0$/, "");
  return [
    rule.security_group_id,
    rule.direction,
    rule.ethertype,
    rule.protocol,
    rule.port_range_min,
    rule.port_range_max,
    source,
  ].join();
}

function createRule(cloud: Cloud, sent: NewRule): SecurityGroupRule {
  const isWholeRange = sent.port_range_min === 1 && sent.port_range_max === 65535;
  const wanted = isWholeRange ? { ...sent, port_range_min: undefined, port_range_max: undefined } : sent;
  cloud.securityGroups.get(wanted.security_group_id);
  if (wanted.remote_group_id) cloud.securityGroups.get(wanted.remote_group_id);
  const fault = ruleFault(wanted);
  if (fault) throw new ApiError(400, fault);
  const twin = cloud.rules.all().find((rule) => ruleIdentity(rule) === ruleIdentity(wanted));
  if (twin) throw new ApiError(409, `Security group rule already exists. Rule id is ${twin.id}.`);
  return cloud.rules.add({ ...wanted, id: randomUUID() });
}

interface Resource<Item extends Stored, New, Change> {
  /** As in a body, such as security_group. */
  readonly key: string;
  readonly collection: Collection<Item>;
  readonly create?: readonly [v.GenericSchema<New>, (wanted: New) => Item];
  readonly update?: readonly [v.GenericSchema<Change>, (item: Item, change: Change) => void];
  readonly remove?: (item: Item) => void;
}

/** Every Neutron resource has the same routes. */
function serveResource<Item extends Stored, New, Change>(route: Route, resource: Resource<Item, New, Change>): void {
  const { key, collection, create, update, remove } = resource;
  const path = `/${key.replaceAll("_", "-")}s`;
  const shown = (item: Item): object => ({ ...item, tenant_id: projectId, project_id: projectId });

  route("GET", path, ({ query }) => ({ body: { [`${key}s`]: collection.matching(query).map(shown) } }));
  route("GET", `${path}/:id`, (request) => ({ body: { [key]: shown(collection.get(request.param("id"))) } }));
  if (create)
    route("POST", path, (request) => ({
      status: 201,
      body: { [key]: shown(create[1](bodyOf(request, key, create[0]))) },
    }));
  if (remove) {
    route("DELETE", `${path}/:id`, (request) => {
      remove(collection.get(request.param("id")));
      return noContent;
    });
  }
  if (update) {
    route("PUT", `${path}/:id`, (request) => {
      const item = collection.get(request.param("id"));
      update[1](item, bodyOf(request, key, update[0]));
      return { body: { [key]: shown(item) } };
    });
    route("PUT", `${path}/:id/tags`, (request) => {
      const tags = bodyOf(request, "tags", v.pipe(v.array(shortText), v.maxLength(50)));
      Object.assign(collection.get(request.param("id")), { tags });
      return { body: { tags } };
    });
  }
}

export function serveNeutron(route: Route, cloud: Cloud): void {
  serveResource(route, { key: "network", collection: cloud.networks });
  serveResource(route, {
    key: "port",
    collection: cloud.ports,
    create: [newPort, (wanted) => createPort(cloud, wanted)],
    update: [
      portChange,
      (port, change) => {
        for (const id of change.security_groups ?? []) cloud.securityGroups.get(id);
        Object.assign(port, change);
      },
    ],
    remove: (port) => deletePort(cloud, port),
  });
  serveResource(route, {
    key: "floatingip",
    collection: cloud.floatingIps,
    create: [newFloatingIp, (wanted) => createFloatingIp(cloud, wanted)],
    update: [
      floatingIpChange,
      (floatingIp, { port_id, ...rest }) => {
        checkPortIsFree(cloud, floatingIp, port_id);
        associate(cloud, floatingIp, port_id);
        Object.assign(floatingIp, rest);
      },
    ],
    remove: (floatingIp) => {
      associate(cloud, floatingIp, null);
      cloud.floatingIps.delete(floatingIp.id);
    },
  });
  serveResource(route, {
    key: "security_group",
    collection: cloud.securityGroups,
    create: [groupLabels, (wanted) => createSecurityGroup(cloud, wanted)],
    update: [groupLabels, Object.assign],
    remove: (group) => deleteSecurityGroup(cloud, group),
  });
  serveResource(route, {
    key: "security_group_rule",
    collection: cloud.rules,
    create: [newRule, (wanted) => createRule(cloud, wanted)],
    remove: ({ id }) => cloud.rules.delete(id),
  });
}
