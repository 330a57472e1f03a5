// The Ansible inventory of sa-ne/openshift4-vmware-upi, and its vault if that is given decrypted.
import { isIPv4 } from "node:net";
import { minHardwareVersion } from "../../../profiles/openshift4/checks";
import type { Converter, Files } from "../converter";
import { Scopes, type Entry } from "../entry";
import { readAnsible } from "../formats/ansible";
import { Blank, remarked, type Draft, type DraftMapping } from "../output";
import { atLeast, convertNodes, type InventoryHost } from "./openshift4-nodes";

/** A group's hosts and those of its children. */
function hostsOf(group: Entry, inherited: readonly Entry[]): InventoryHost[] {
  const scopes = [group.get("vars"), ...inherited];
  return [
    ...group
      .get("hosts")
      .entries()
      .map((entry) => ({ entry, vars: new Scopes([entry, ...scopes]) })),
    ...group
      .get("children")
      .entries()
      .flatMap((child) => hostsOf(child, scopes)),
  ];
}

function image(globals: Scopes): { image?: Draft; ova?: DraftMapping } {
  const [url, checksum] = [globals.get("ova_remote_path"), globals.get("ova_remote_sha256")];
  globals.skip("Muster keeps no copy of the OVA", "ova_local_path", "ova_path");
  if (!url.isSet)
    return {
      image: globals.get("ova_vm_name").text() ?? new Blank("the name of an RHCOS template that has never been booted"),
    };
  globals.skip("Muster imports the OVA into a content library of its own", "ova_vm_name");
  const digits = /^(?:sha256:)?([\da-f]{64})$/i.exec(String(checksum.peek()))?.[1];
  if (digits) checksum.use();
  return {
    ova: {
      url: url.url(),
      sha256: digits?.toLowerCase() ?? checksum.blank("it is not the checksum itself", "the OVA's SHA-256"),
    },
  };
}

function helper([first, ...others]: readonly InventoryHost[]): DraftMapping {
  for (const { entry } of others) entry.skip("Muster sets up one load balancer");
  first?.entry.use();
  const address =
    first && [first.vars.get("ip"), first.vars.get("ansible_host")].find((entry) => isIPv4(String(entry.peek())));
  return {
    address: address?.text() ?? new Blank("the IPv4 address of the load-balancer host"),
    user: first?.vars.get("ansible_user", "ansible_ssh_user").text(),
    hostKey: new Blank("the line of /etc/ssh/ssh_host_ecdsa_key.pub on that host"),
    httpPort: first?.vars.get("httpd_port").integer(),
  };
}

function dns(globals: Scopes): Draft {
  const settings = {
    server: globals.get("ipa_hostname").text() ?? new Blank("the FQDN of your IdM server"),
    kerberos: {
      realm: new Blank("IdM's Kerberos realm, such as EXAMPLE.COM"),
      user: globals.get("ipa_username").text(),
    },
  };
  return remarked(settings, "IdM's zones must allow dynamic updates; without this section, you make the records");
}

function sealedSecrets(globals: Scopes): Draft {
  const name = globals.get("sealed_secrets_keypair_name");
  const namespace = globals.get("sealed_secrets_namespace").text();
  name.skip("Muster names that secret itself");
  globals.skip("give its file as openshift4.sealedSecrets.certificateFile", "sealed_secrets_keypair_crt");
  if (!name.isSet && namespace === undefined) return undefined;
  return remarked({ install: true, namespace }, "add certificateFile and keyFile, or set their variables");
}

function convert(files: Files): DraftMapping {
  const inventory = files.find((file) => file.get("all").isSet);
  if (!inventory) throw files[0].fault('the file has no "all:", so it is no inventory. Name the inventory too.');
  const all = inventory.get("all");
  // As in the playbook, the vault wins over the inventory.
  const shared = [...files.filter((file) => file !== inventory), all.get("vars")];
  const globals = new Scopes(shared);
  globals.skip("export it as VSPHERE_SERVER or VSPHERE_USER", "vcenter_hostname", "vcenter_username");
  globals.skip("Muster always verifies certificates", "validate_certs");
  const group = (name: string): Entry => new Scopes([all.get("children"), inventory]).get(name);
  const nodeGroup = group(globals.get("provision_group").knownText() ?? "pg");
  const nodes = hostsOf(nodeGroup, shared);
  if (nodes.length === 0)
    throw nodeGroup.fault("lists no hosts. Set provision_group to the group that holds the nodes.");

  const { top, pools } = convertNodes(nodes, globals.get("vcenter_datastore"));
  const source = image(globals);
  const named = (key: string, wanted: string): Draft => globals.get(key).text() ?? new Blank(wanted);
  return {
    platform: "vsphere",
    profile: "openshift4",
    domain: named("base_domain", "<metadata.name>.<baseDomain> of install-config.yaml"),
    image: source.image,
    firewall: { allowFrom: [new Blank("the range that may reach the API and the console, such as 203.0.113.0/24")] },
    vsphere: {
      datacenter: named("vcenter_datacenter", "vcenter_datacenter from your vault"),
      cluster: named("vcenter_cluster", "vcenter_cluster from your vault"),
      network: named("vcenter_network", "the nodes' port group"),
      folder: remarked(globals.get("cluster_name").text(), "the folder that install-config.yaml names"),
      hardwareVersion: atLeast(globals.get("vcenter_hardware_version"), minHardwareVersion),
      ova: source.ova,
      ...top,
    },
    openshift4: {
      installDirectory: globals.get("installation_directory").operatorPath(),
      bootstrap: pools.bootstrap ? remarked("pending", "write done if the cluster is already installed") : "done",
      helper: helper(hostsOf(group("helper"), shared)),
      dns: dns(globals),
      sealedSecrets: sealedSecrets(globals),
    },
    pools,
  };
}

export const openshift4: Converter = {
  heading: ["Each node keeps its name and address. Pools other than bootstrap and master are compute nodes."],
  read: readAnsible,
  convert,
};
