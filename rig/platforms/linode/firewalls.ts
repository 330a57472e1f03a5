import * as v from "valibot";
import type { ApiRequest, ApiServer } from "../../api-server";
import type * as standIn from "../../stand-in";
import { type Account, allAddressesOf, type Firewall } from "./account";
import { bodyOf, dottedLabel, found, labelOf, now, pageOf, refuseIf, refuseTakenLabel, tags } from "./protocol";

const label = labelOf(3, 32, dottedLabel);
const policy = v.picklist(["ACCEPT", "DROP"]);
const networks = v.nullish(v.pipe(v.array(v.pipe(v.string(), v.regex(/^[\da-f.:]+\/\d+$/i))), v.nonEmpty()));

function arePorts(text: string): boolean {
  const items = text.split(/, ?/).map((item) => item.split("-"));
  const pieces = items.flat();
  return (
    pieces.length <= 15 &&
    pieces.every((piece) => /^[1-9]\d*$/.test(piece) && Number(piece) <= 65_535) &&
    items.every(([first, last]) => last === undefined || Number(first) < Number(last))
  );
}

const rule = v.pipe(
  v.object({
    label,
    action: policy,
    protocol: v.picklist(["TCP", "UDP", "ICMP", "IPENCAP"]),
    description: v.optional(v.pipe(v.string(), v.maxLength(100))),
    ports: v.optional(v.pipe(v.string(), v.check(arePorts, "Ports must be at most 15 pieces from 1 to 65535"))),
    addresses: v.object({ ipv4: networks, ipv6: networks }),
  }),
  v.check(({ protocol, ports }) => !ports || ["TCP", "UDP"].includes(protocol), "Only TCP and UDP have ports"),
  v.check(({ addresses }) => {
    const count = (addresses.ipv4?.length ?? 0) + (addresses.ipv6?.length ?? 0);
    return count >= 1 && count <= 255;
  }, "A rule takes from 1 to 255 addresses"),
);

const ruleSet = v.pipe(
  v.object({
    inbound: v.nullish(v.array(rule), []),
    outbound: v.nullish(v.array(rule), []),
    inbound_policy: policy,
    outbound_policy: policy,
  }),
  v.check(({ inbound, outbound }) => inbound.length + outbound.length <= 25, "A firewall takes at most 25 rules"),
);
export type RuleSet = v.InferOutput<typeof ruleSet>;

function inboundRules({ inbound, inbound_policy: policy }: RuleSet): standIn.InboundRule[] {
  const listed = inbound.map(({ action, protocol, ports, addresses }) => ({
    allow: action === "ACCEPT",
    protocol: protocol === "IPENCAP" ? "4" : protocol.toLowerCase(),
    ports: ports ? ports.split(/, ?/) : undefined,
    sources: addresses.ipv4 ?? [],
  }));
  return [...listed, { allow: policy === "ACCEPT", sources: ["0.0.0.0/0"] }];
}

/** A firewall covers every address of its Linodes: public, private and in a VPC. */
export function firewallsOf(account: Account): standIn.Firewall[] {
  return [...account.firewalls.values()].map(({ devices, rules }) => ({
    addresses: [...devices.values()].flatMap((id) => allAddressesOf(account.linode(id))),
    rules: inboundRules(rules),
  }));
}

function describe({ id, label, tags, rules }: Firewall): object {
  return { id, label, tags, rules, status: "enabled", created: "2025-01-01T00:00:00", updated: now() };
}

function describeDevice([id, linodeId]: [number, number]): object {
  const time = "2025-01-01T00:00:00";
  return { id, entity: { id: linodeId, type: "linode" }, created: time, updated: time };
}

export function routeFirewalls(api: ApiServer, account: Account): void {
  const path = "/v4/networking/firewalls";
  const firewallOf = (request: ApiRequest): Firewall => found(account.firewalls.get(Number(request.param("id"))));
  const deviceOf = (request: ApiRequest): [number, number] => {
    const deviceId = Number(request.param("device"));
    return [deviceId, found(firewallOf(request).devices.get(deviceId))];
  };

  api.route("GET", path, (request) => pageOf(request, [...account.firewalls.values()].map(describe)));
  api.route("POST", path, (request) => {
    const wanted = bodyOf(request, v.object({ label, tags, rules: ruleSet }));
    refuseTakenLabel(wanted.label, account.firewalls.values());
    const firewall: Firewall = { ...wanted, id: account.nextId(), tags: wanted.tags ?? [], devices: new Map() };
    account.firewalls.set(firewall.id, firewall);
    return { body: describe(firewall) };
  });
  api.route("GET", `${path}/:id`, (request) => ({ body: describe(firewallOf(request)) }));
  api.route("PUT", `${path}/:id`, (request) => {
    const changes = bodyOf(request, v.object({ label: v.optional(label), tags }));
    refuseTakenLabel(changes.label, account.firewalls.values(), firewallOf(request));
    return { body: describe(Object.assign(firewallOf(request), changes)) };
  });
  api.route("DELETE", `${path}/:id`, (request) => {
    account.firewalls.delete(firewallOf(request).id);
    return { body: {} };
  });
  api.route("GET", `${path}/:id/rules`, (request) => ({ body: firewallOf(request).rules }));
  api.route("PUT", `${path}/:id/rules`, (request) => ({
    body: (firewallOf(request).rules = bodyOf(request, ruleSet)),
  }));

  api.route("GET", `${path}/:id/devices`, (request) =>
    pageOf(request, [...firewallOf(request).devices].map(describeDevice)),
  );
  api.route("POST", `${path}/:id/devices`, (request) => {
    const linode = account.linode(bodyOf(request, v.object({ id: v.number(), type: v.literal("linode") })).id);
    const covered = [...account.firewalls.values()].some(({ devices }) => [...devices.values()].includes(linode.id));
    refuseIf(covered, "Too many active firewalls attached to Linode");
    const deviceId = account.nextId();
    firewallOf(request).devices.set(deviceId, linode.id);
    account.record("firewall_device_add", linode);
    return { body: describeDevice([deviceId, linode.id]) };
  });
  api.route("GET", `${path}/:id/devices/:device`, (request) => ({ body: describeDevice(deviceOf(request)) }));
  api.route("DELETE", `${path}/:id/devices/:device`, (request) => {
    const [deviceId, linodeId] = deviceOf(request);
    firewallOf(request).devices.delete(deviceId);
    account.record("firewall_device_remove", account.linode(linodeId));
    return { body: {} };
  });
}
