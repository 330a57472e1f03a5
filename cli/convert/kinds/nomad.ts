// group_vars/nomad/vars of akamai-compute-marketplace/nomad-client-occ, and of nomad-occ for the servers.
import type { Converter, Files } from "../converter";
import { Scopes, type Entry } from "../entry";
import { readAnsible } from "../formats/ansible";
import { allowFrom, Blank, remarked, type DraftMapping } from "../output";

type Role = "server" | "client";

function instancesIn(file: Entry, role: Role): Entry[] {
  return file
    .get("nomad_data")
    .get(role)
    .items()
    .map((item) => item.get("instance"));
}

/** The instances that a run of the playbook recorded, from the strongest file that has any. */
function instancesOf(files: Files, role: Role): Entry[] {
  return files.map((file) => instancesIn(file, role)).find(({ length }) => length > 0) ?? [];
}

function isOfServers(file: Entry): boolean {
  const entry = file.get("cluster_mode");
  const mode = entry.knownText()?.toLowerCase();
  if (mode === undefined) return instancesIn(file, "server").length > 0;
  if (!["client", "server", "cluster"].includes(mode))
    throw entry.fault("is no mode. Write client, or for the servers' file, cluster.");
  return mode !== "client";
}

/** A pool whose hosts keep the names that they have, where those are not what Muster would choose. */
function pool(files: Files, role: Role, count: number | Blank, prefix: unknown, uuid: unknown): DraftMapping {
  const start = `${String(prefix ?? "nomad").replace(/[_.]/g, "-")}-${role}`;
  const hosts = instancesOf(files, role).flatMap((instance, index) => {
    if (typeof count === "number" && index >= count) return [];
    const name = instance.get("hostname").text();
    return name === `${start}-${index + 1}-${String(uuid)}` ? [] : [[index + 1, { name }]];
  });
  return { count, hosts: Object.fromEntries(hosts) };
}

function convert(files: Files): DraftMapping {
  const ofClients = files.filter((file) => !isOfServers(file));
  // Beside the servers' file, one without a size is only their secrets.
  const joins = ofClients.length === files.length || ofClients.some((file) => file.get("cluster_size").isSet);
  const vars = new Scopes(joins ? ofClients : files);
  for (const file of files) {
    file.get("nomad_data").skip("each deploy writes it anew");
    if (!vars.mappings.includes(file)) file.skip("only the servers' addresses are taken from this file");
  }
  vars.skip("the playbook threw this key away; Muster uses yours", "ssh_keys");
  vars.skip("Muster writes it for the playbooks", "is_provisioner");
  vars.skip("pass it to ansible-playbook, if you need it", "add_ssh_keys", "nomad_version");

  const [prefix, uuid] = [vars.get("instance_prefix").text(), vars.get("uuid").text()];
  const clusterUuid = vars.get("cluster_uuid").text();
  const count = vars.get("cluster_size").integer() ?? 3;
  const tags = vars
    .get("linode_tags")
    .items()
    .flatMap((tag) => tag.knownText() ?? [])
    .filter((tag) => tag !== clusterUuid);
  const servers = joins
    ? instancesOf(files, "server").flatMap((instance) => instance.get("ip_priv1").text() ?? [])
    : [];
  if (joins && servers.length === 0) servers.push(new Blank("the private address of each server, one a line"));

  return {
    platform: "linode",
    profile: "nomad",
    image: vars.get("image").text() ?? "linode/ubuntu22.04",
    size: vars.get("type").text() ?? new Blank("a plan, such as g6-dedicated-4"),
    tags: Object.fromEntries(tags.map((tag) => [tag, ""])),
    ssh: { allowFrom },
    linode: { region: vars.get("region").text() ?? new Blank("the servers' region, such as us-ord") },
    nomad: {
      prefix,
      uuid,
      clusterUuid: remarked(
        clusterUuid ?? (joins ? new Blank("cluster_uuid from the servers' deployment") : undefined),
        "the servers' tag",
      ),
      servers: remarked(servers, "the firewall admits these"),
      sudoUsername: vars.get("sudo_username").text(),
    },
    pools: {
      server: joins ? undefined : pool(files, "server", instancesOf(files, "server").length || count, prefix, uuid),
      client: pool(files, "client", joins ? count : instancesOf(files, "client").length, prefix, uuid),
    },
  };
}

export const nomad: Converter = {
  heading: ["Muster makes every client, the first included. To keep running ones, adopt them."],
  read: readAnsible,
  convert,
};
