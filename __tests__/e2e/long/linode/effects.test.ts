import { base } from "../../linode/base";
import { effectsTest } from "../../support/effects";

const client = (patch: object) => ({ pools: { client: patch } });

effectsTest({
  name: "lab",
  file: {
    ...base,
    profile: "nomad",
    nomad: { clusterUuid: "1a2b3c4d-us-ord", servers: ["192.168.200.11"] },
    pools: {
      edge: { count: 1, stateful: true },
      client: { count: 2, disks: { data: { sizeGiB: 10, mount: "/srv/data" } } },
    },
  },
  pool: "client",
  restartsFor: ["type"],
  rows: {
    image: { image: "linode/debian13" },
    size: client({ size: "g6-standard-4" }),
    zones: { rejected: { zones: ["east"] } },
    "rootDisk.type": { rejected: { rootDisk: { type: "ssd" } } },
    "disks.*.type": { rejected: client({ disks: { data: { type: "ssd" } } }) },
    "linode.region": { linode: { region: "eu-west" } },
    // Clients cannot join from a VPC, so the edit also ends their use as Nomad's.
    "linode.vpcRange": {
      linode: { vpcRange: "10.8.0.0/24" },
      profile: "ansible",
      nomad: null,
      tags: { "1a2b3c4d-us-ord": "" },
    },
    "linode.labelPrefix": { linode: { labelPrefix: "team-" } },
    "linode.metadata": { linode: { metadata: false } },
    "linode.encryption": { linode: { encryption: false } },
    "linode.rootPassword": { linode: { rootPassword: true } },
    "linode.stackScript.id": { linode: { stackScript: { id: 1226547 } } },
    "linode.stackScript.fields": { linode: { stackScript: { id: 1226547, fields: { motd: "hello" } } } },
    "linode.stackScript.secretFields": { linode: { stackScript: { id: 1226547, secretFields: ["token"] } } },
    "linode.uaPrefix": { linode: { uaPrefix: "team" } },
    "nomad.prefix": { nomad: { prefix: "shop" } },
    "nomad.uuid": { nomad: { uuid: "9f3c01ab" } },
    "nomad.clusterUuid": { nomad: { clusterUuid: "other-us-ord" } },
    "nomad.region": { rejected: { nomad: { region: "europe" } } },
    "nomad.servers": { nomad: { servers: ["192.168.200.12"] } },
    "nomad.peers": { nomad: { peers: ["192.168.200.21"] } },
    "nomad.sudoUsername": { nomad: { sudoUsername: "admin" } },
  },
});
