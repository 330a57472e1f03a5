import { withRole, type Cluster } from "../../model/cluster";
import type { Profile } from "../../model/profile";
import { balancedPorts } from "./access";
import { check } from "./checks";
import { forwardZone, renderRecords } from "./dns";
import { effectOf } from "./effects";
import { variables } from "./inputs";
import { defaults, retireBootstrap } from "./pools";
import { openshift4Settings } from "./settings";

function sequence(cluster: Cluster): string[] {
  const { bootstrap, dns, sealedSecrets } = openshift4Settings.of(cluster);
  const ifNew = (step: string): string[] => (bootstrap === "pending" ? [step] : []);
  return [
    "Install the helper's packages",
    ...(dns.server === undefined ? [] : ["Make the DNS records"]),
    "Configure firewalld and HAProxy on the helper",
    ...ifNew("Offer bootstrap.ign to the bootstrap node"),
    "Check that the DNS records resolve",
    `Boot the control plane${bootstrap === "pending" ? " and the bootstrap node" : ""}`,
    "Boot the compute nodes",
    ...ifNew("When bootstrapping ends, take the bootstrap node out of HAProxy and delete bootstrap.ign"),
    "Wait for the API, and approve new nodes' certificate requests until they have joined",
    ...(sealedSecrets.install ? ["Install Sealed Secrets"] : []),
    "Wait for the cluster's operators",
  ];
}

/** OpenShift 4 on user-provisioned infrastructure. Its resources are made in `constructs/openshift4`. */
export const openshift4: Profile = {
  name: "openshift4",
  platforms: ["vsphere"],
  settings: openshift4Settings,
  roles: { bootstrap: {}, "control-plane": { stateful: true, quorum: "control plane" }, compute: {} },
  bringsOwnKeys: true,
  defaults,
  overrides: retireBootstrap,
  effectOf,
  implied: { "openshift4.dns.zone": forwardZone },
  hostName: ({ pool, number }) => (pool === "bootstrap" && number === 1 ? pool : `${pool}${number}`),
  ports: () =>
    balancedPorts.map(({ port, purpose, forClients }) => ({
      purpose: `${purpose}, on the helper`,
      protocol: "tcp",
      ports: [String(port)],
      from: forClients ? ["cluster", "clients"] : ["cluster"],
    })),
  variables,
  sequence,
  check,
  inventory: (_, hosts) => ({
    groups: {
      control_plane: { hosts: withRole(hosts, "control-plane") },
      compute: { hosts: withRole(hosts, "compute") },
    },
  }),
  files: (cluster) => ({ "dns-records.zone": renderRecords(cluster) }),
};
