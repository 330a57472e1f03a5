import { example } from "../../../support/clusters";
import { publicKeyLines } from "../../../support/keys";
import { effectsTest } from "../../support/effects";

const own = (patch: object) => ({ openshift4: patch });
const helper = (patch: object) => own({ helper: patch });
const dns = (patch: object) => own({ dns: patch });
const sealed = (patch: object) => own({ sealedSecrets: patch });
const worker = (patch: object) => ({ pools: { worker: patch } });
const first = (patch: object) => worker({ hosts: { 1: patch } });
const waits = ["dns", "boot", "bootstrap", "api", "nodes", "sealedSecrets", "operators"];
const signsOnly = { provenBy: "it only signs updates, and a plan needs the server to accept the signature" };

effectsTest({
  name: "oak",
  file: example("vsphere-openshift"),
  pool: "worker",
  restartsFor: ["num_cpus", "memory"],
  only: /^openshift4\./,
  rows: {
    // The common settings that act differently under this profile.
    domain: { domain: "new.oak.example.com", ...dns({ zone: "oak.example.com" }) },
    name: first({ name: "renamed" }),
    roles: [first({ roles: ["control-plane"], vsphere: { memoryMiB: 16384 } }), first({ roles: { compute: "all" } })],
    count: [worker({ count: 3 }), worker({ count: 0 })],
    retired: worker({ retired: [1] }),
    generation: first({ generation: 1 }),
    "firewall.allowFrom": { firewall: { allowFrom: ["198.51.100.0/24"] } },
    "vsphere.address": first({ vsphere: { address: "192.0.2.99" } }),

    "openshift4.installDirectory": own({ installDirectory: "/nowhere" }),
    "openshift4.bootstrap": own({ bootstrap: "done" }),
    "openshift4.helper.address": helper({ address: "192.0.2.11" }),
    "openshift4.helper.internalAddress": helper({ internalAddress: "192.0.2.11" }),
    "openshift4.helper.user": helper({ user: "other" }),
    "openshift4.helper.hostKey": helper({ hostKey: publicKeyLines.ed25519 }),
    "openshift4.helper.httpPort": helper({ httpPort: 8081 }),
    "openshift4.helper.generation": helper({ generation: 1 }),
    "openshift4.dns.server": dns({ server: "127.0.0.1" }),
    "openshift4.dns.port": { provenBy: "it only locates the server, which a plan must reach" },
    "openshift4.dns.zone": dns({ zone: "example.com" }),
    "openshift4.dns.reverseZones": [
      dns({ reverseZones: ["192.in-addr.arpa"] }),
      dns({ reverseZones: ["2.0.192.in-addr.arpa"] }),
    ],
    "openshift4.dns.apiPointers": dns({ apiPointers: false }),
    "openshift4.dns.tsig.keyName": dns({ tsig: { keyName: "administrator" } }),
    "openshift4.dns.tsig.algorithm": signsOnly,
    "openshift4.dns.kerberos.realm": signsOnly,
    "openshift4.dns.kerberos.user": signsOnly,
    "openshift4.sealedSecrets.install": sealed({ install: false }),
    "openshift4.sealedSecrets.namespace": sealed({ namespace: "other" }),
    "openshift4.sealedSecrets.image": sealed({ image: "registry.example.com/controller:1" }),
    "openshift4.sealedSecrets.certificateFile": sealed({ certificateFile: "/nowhere" }),
    "openshift4.sealedSecrets.keyFile": sealed({ keyFile: "/nowhere" }),
    ...Object.fromEntries(
      waits.map((wait) => [`openshift4.timeouts.${wait}Seconds`, own({ timeouts: { [`${wait}Seconds`]: 7 } })]),
    ),
  },
});
