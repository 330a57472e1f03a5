import { base } from "../../openstack/base";
import { effectsTest } from "../../support/effects";

const consul = { join: ["10.9.9.9"], url: "https://example.org/consul.zip", sha256: "0".repeat(64), encrypt: false };
const node = (patch: object) => ({ pools: { node: patch } });

effectsTest({
  name: "lab",
  file: {
    ...base,
    profile: "kubernetes",
    domain: "example.org",
    pools: { master: { count: 1 }, node: { count: 2, disks: { data: { sizeGiB: 10, mount: "/srv/data" } } } },
  },
  pool: "node",
  restartsFor: ["flavor_name"],
  rows: {
    image: { image: "Rocky 10" },
    size: node({ size: "m1.xlarge" }),
    zones: { zones: ["east", "west"] },
    "rootDisk.type": { rootDisk: { type: "ssd" } },
    "disks.*.type": node({ disks: { data: { type: "ssd" } } }),
    "openstack.region": { openstack: { region: "RegionTwo" } },
    "openstack.network": node({ openstack: { network: "other-net" } }),
    "openstack.securityGroups": node({ openstack: { securityGroups: ["existing"] } }),
    "openstack.securityGroupName": { openstack: { securityGroupName: "other" } },
    "openstack.keyPairName": { openstack: { keyPairName: "other" } },
    "openstack.floatingIpPool": node({ openstack: { floatingIpPool: "public" } }),
    "openstack.antiAffinity": { openstack: { antiAffinity: "strict" } },
    "openstack.zonedVolumes": { zones: ["east"], openstack: { zonedVolumes: true } },
    "openstack.configDrive": { openstack: { configDrive: true } },
    "openstack.adopt.bootVolume": { provenBy: "the adoption test" },
    "openstack.adopt.floatingIp": { provenBy: "the adoption test" },
    "kubernetes.rootSizeGiB": { kubernetes: { rootSizeGiB: 10 } },
    "kubernetes.consul.join": { kubernetes: { consul } },
    "kubernetes.consul.datacenter": { kubernetes: { consul: { ...consul, datacenter: "dc2" } } },
    "kubernetes.consul.url": { kubernetes: { consul } },
    "kubernetes.consul.sha256": { kubernetes: { consul } },
    "kubernetes.consul.encrypt": { kubernetes: { consul } },
  },
});
