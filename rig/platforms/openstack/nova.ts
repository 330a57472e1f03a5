import { createHash, randomUUID } from "node:crypto";
import * as v from "valibot";
import { ApiError, type ApiReply, type ApiRequest } from "../../api-server";
import type { Faults } from "../../faults";
import { bootDevice, type Cloud, type KeyPair, projectId, type Server, type ServerGroup, type Volume } from "./cloud";
import { accepted, act, bodyOf, microversion, noContent, type Route, shortText } from "./requests";
import { attachVolume, createServer, deleteServer, newServer, serverMetadata, serverName, serverTags } from "./servers";

const newKeyPair = v.strictObject({
  // Dots and @ come only with microversion 2.92, which the provider never asks for.
  name: v.pipe(shortText, v.regex(/^[\w -]+$/, "Keypair name contains unsafe characters")),
  public_key: v.pipe(
    v.string(),
    v.regex(/^(ssh|ecdsa)-\S+ AAAA/, "Keypair data is invalid: failed to generate fingerprint"),
  ),
});
const newServerGroup = v.strictObject({
  name: serverName,
  // The single `policy` field comes only with 2.64. The provider tries it first, then falls back to this.
  policies: v.strictTuple([v.picklist(["affinity", "anti-affinity", "soft-affinity", "soft-anti-affinity"])]),
});

function shownServer(cloud: Cloud, server: Server): object {
  const ports = cloud.portsOf(server);
  const addresses = ports.map((port) => {
    const entry = (addr: string, type: string): object => ({
      addr,
      version: 4,
      "OS-EXT-IPS:type": type,
      "OS-EXT-IPS-MAC:mac_addr": port.mac_address,
    });
    const floating = cloud.floatingIpsOf(port).map((ip) => entry(ip.floating_ip_address, "floating"));
    return [cloud.networks.get(port.network_id).name, [entry(port.fixed_ips[0].ip_address, "fixed"), ...floating]];
  });
  const { id, name, metadata, created } = server;
  const status = cloud.isBeingMade(server) ? "BUILD" : server.status;
  return {
    ...{ id, name, status, metadata, created, updated: created, tenant_id: projectId },
    flavor: { id: server.flavorId },
    image: server.imageId ? { id: server.imageId } : "",
    key_name: server.keyPair?.name ?? null,
    addresses: Object.fromEntries(addresses),
    security_groups: ports.flatMap((port) =>
      port.security_groups.map((group) => ({ name: cloud.securityGroups.get(group).name })),
    ),
    "OS-EXT-AZ:availability_zone": server.zone,
    "os-extended-volumes:volumes_attached": cloud.volumesOf(server).map((volume) => ({ id: volume.id })),
  };
}

function moveServer(
  cloud: Cloud,
  server: Server,
  action: string,
  from: Server["status"],
  to: Server["status"],
): ApiReply {
  if (server.status !== from)
    throw new ApiError(409, `Cannot '${action}' instance ${server.id} while it is in vm_state ${server.status}`);
  server.status = to;
  cloud.syncHost(server.id);
  return accepted;
}

function resize(cloud: Cloud, server: Server, request: ApiRequest): ApiReply {
  const flavor = cloud.flavors.get(bodyOf(request, "resize", v.strictObject({ flavorRef: v.string() })).flavorRef, 400);
  if (flavor.id === server.flavorId) throw new ApiError(400, "When resizing, instances must change flavor!");
  moveServer(cloud, server, "resize", "ACTIVE", "SHUTOFF");
  server.flavorId = flavor.id;
  return moveServer(cloud, server, "resize", "SHUTOFF", "VERIFY_RESIZE");
}

function serveServers(route: Route, cloud: Cloud, faults: Faults): void {
  const serverIn = (request: ApiRequest): Server => cloud.servers.get(request.param("id"));

  route("POST", "/servers", (request) => {
    const wanted = bodyOf(request, "server", newServer);
    const hints = bodyOf(request, "os:scheduler_hints", v.optional(v.object({ group: v.optional(v.string()) })));
    if (wanted.tags && microversion(request) < 52)
      throw new ApiError(400, "Additional properties are not allowed ('tags' was unexpected)");
    const used = cloud.servers.all().length;
    if (used >= (faults.machineQuota ?? Infinity)) {
      throw new ApiError(
        403,
        `Quota exceeded for instances: Requested 1, but already used ${used} of ${faults.machineQuota} instances`,
      );
    }
    return { status: 202, body: { server: { id: cloud.startMaking(createServer(cloud, wanted, hints?.group)).id } } };
  });
  route("GET", "/servers/:id", (request) => ({ body: { server: shownServer(cloud, serverIn(request)) } }));
  route("PUT", "/servers/:id", (request) => {
    const server = Object.assign(serverIn(request), bodyOf(request, "server", v.strictObject({ name: serverName })));
    return { body: { server: shownServer(cloud, server) } };
  });
  route("DELETE", "/servers/:id", (request) => {
    deleteServer(cloud, serverIn(request));
    return noContent;
  });
  route("POST", "/servers/:id/action", (request) => {
    const server = serverIn(request);
    return act(request, {
      "os-stop": () => moveServer(cloud, server, "stop", "ACTIVE", "SHUTOFF"),
      "os-start": () => moveServer(cloud, server, "start", "SHUTOFF", "ACTIVE"),
      resize: () => resize(cloud, server, request),
      confirmResize: () => ({ ...moveServer(cloud, server, "confirmResize", "VERIFY_RESIZE", "ACTIVE"), ...noContent }),
    });
  });

  route("GET", "/servers/:id/tags", (request) => ({ body: { tags: serverIn(request).tags } }));
  route("PUT", "/servers/:id/tags", (request) => ({
    body: { tags: (serverIn(request).tags = bodyOf(request, "tags", serverTags)) },
  }));
  route("GET", "/servers/:id/metadata", (request) => ({ body: { metadata: serverIn(request).metadata } }));
  route("POST", "/servers/:id/metadata", (request) => ({
    body: { metadata: Object.assign(serverIn(request).metadata, bodyOf(request, "metadata", serverMetadata)) },
  }));
  route("DELETE", "/servers/:id/metadata/:key", (request) => {
    Reflect.deleteProperty(serverIn(request).metadata, request.param("key"));
    return noContent;
  });
}

function serveAttachments(route: Route, cloud: Cloud): void {
  const path = "/servers/:id/os-volume_attachments";
  const shown = ({ id, attachment }: Volume): ApiReply => ({
    body: { volumeAttachment: { id, volumeId: id, serverId: attachment?.serverId, device: attachment?.device } },
  });
  const attachedVolume = (request: ApiRequest): Volume => {
    const volume = cloud.volumes.get(request.param("volume"));
    if (volume.attachment?.serverId !== request.param("id"))
      throw new ApiError(404, `Instance ${request.param("id")} is not attached to volume ${volume.id}`);
    return volume;
  };

  route("POST", path, (request) => {
    const { volumeId } = bodyOf(request, "volumeAttachment", v.strictObject({ volumeId: v.string() }));
    return shown(attachVolume(cloud, cloud.servers.get(request.param("id")), volumeId));
  });
  route("GET", `${path}/:volume`, (request) => shown(attachedVolume(request)));
  route("DELETE", `${path}/:volume`, (request) => {
    const volume = attachedVolume(request);
    if (volume.attachment?.device === bootDevice) throw new ApiError(400, "Cannot detach a root device volume");
    volume.attachment = undefined;
    cloud.syncHost(request.param("id"));
    return accepted;
  });
}

function serveKeyPairs(route: Route, cloud: Cloud): void {
  const shown = ({ name, public_key }: KeyPair): ApiReply => ({
    body: { keypair: { name, public_key, fingerprint: createHash("md5").update(public_key).digest("hex") } },
  });
  route("POST", "/os-keypairs", (request) => {
    const wanted = bodyOf(request, "keypair", newKeyPair);
    if (cloud.keyPairs.named(wanted.name)) throw new ApiError(409, `Key pair '${wanted.name}' already exists.`);
    return shown(cloud.keyPairs.add({ ...wanted, id: wanted.name }));
  });
  route("GET", "/os-keypairs/:name", (request) => shown(cloud.keyPairs.get(request.param("name"))));
  route("DELETE", "/os-keypairs/:name", (request) => {
    cloud.keyPairs.delete(request.param("name"));
    return accepted;
  });
}

function serveServerGroups(route: Route, cloud: Cloud): void {
  const described = ({ id, name, policy }: ServerGroup, request: ApiRequest): object => {
    const members = cloud.servers.all().flatMap((server) => (server.groupId === id ? server.id : []));
    const policyFields = microversion(request) >= 64 ? { policy, rules: {} } : { policies: [policy], metadata: {} };
    return { id, name, members, ...policyFields };
  };
  const shown = (group: ServerGroup, request: ApiRequest): ApiReply => ({
    body: { server_group: described(group, request) },
  });
  route("GET", "/os-server-groups", (request) => ({
    body: { server_groups: cloud.serverGroups.all().map((group) => described(group, request)) },
  }));
  route("POST", "/os-server-groups", (request) => {
    const { name, policies } = bodyOf(request, "server_group", newServerGroup);
    const [policy] = policies;
    if (policy.startsWith("soft") && microversion(request) < 15)
      throw new ApiError(400, `'${policy}' is not one of ['anti-affinity', 'affinity']`);
    return shown(cloud.serverGroups.add({ id: randomUUID(), name, policy }), request);
  });
  route("GET", "/os-server-groups/:id", (request) => shown(cloud.serverGroups.get(request.param("id")), request));
  route("DELETE", "/os-server-groups/:id", (request) => {
    cloud.serverGroups.delete(request.param("id"));
    return noContent;
  });
}

export function serveNova(route: Route, cloud: Cloud, faults: Faults): void {
  route("GET", "/flavors/detail", () => ({ body: { flavors: cloud.flavors.all() } }));
  route("GET", "/flavors/:id", (request) => ({ body: { flavor: cloud.flavors.get(request.param("id")) } }));
  route("GET", "/flavors/:id/os-extra_specs", () => ({ body: { extra_specs: {} } }));
  route("DELETE", "/flavors/:id", (request) => {
    cloud.flavors.delete(request.param("id"));
    return accepted;
  });
  serveServers(route, cloud, faults);
  serveAttachments(route, cloud);
  serveKeyPairs(route, cloud);
  serveServerGroups(route, cloud);
}
