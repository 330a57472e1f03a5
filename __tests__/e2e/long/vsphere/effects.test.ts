import { effectsTest } from "../../support/effects";
import { base, planReading, staticAddresses } from "../../vsphere/base";

const node = (patch: object) => ({ pools: { node: patch } });
const onNodes = (vsphere: object) => node({ vsphere });
const onHost = (vsphere: object) => node({ hosts: { 1: { vsphere } } });
const onDisk = (patch: object) => node({ disks: { data: patch } });
const ova = { url: "https://images.example.net/rocky.ova", sha256: "0".repeat(64) };

effectsTest({
  name: "lab",
  file: {
    ...base,
    profile: "ansible",
    domain: "example.org",
    pools: {
      leased: { count: 1, roles: ["web"] },
      node: {
        count: 2,
        roles: ["db"],
        disks: { data: { sizeGiB: 10, mount: "/srv/data" } },
        vsphere: { ...staticAddresses, firstAddress: "192.0.2.21" },
      },
    },
  },
  pool: "node",
  ...planReading,
  rows: {
    profile: {
      profile: "kubernetes",
      pools: { leased: { roles: ["control-plane", "etcd"] }, node: { roles: ["node"] } },
    },
    image: { image: "templates/rocky-10" },
    size: { rejected: { size: "large" } },
    zones: { rejected: { zones: ["east"] } },
    "rootDisk.type": { rootDisk: { type: "lazy" } },
    "disks.*.type": onDisk({ type: "eagerZeroedThick" }),
    "disks.*.vsphere.datastore": onDisk({ vsphere: { datastore: "bulk" } }),
    "disks.*.vsphere.unit": onDisk({ vsphere: { unit: 1 } }),
    "vsphere.datacenter": {
      provenBy: "the unit test of what replaces a machine and its disks; the stand-in has one datacenter",
    },
    "vsphere.cluster": onNodes({ cluster: "second" }),
    "vsphere.resourcePool": onNodes({ resourcePool: "teams/data" }),
    "vsphere.esxiHost": onHost({ esxiHost: "esxi7.example.org" }),
    "vsphere.antiAffinity": onNodes({ antiAffinity: true }),
    "vsphere.datastore": { vsphere: { datastore: "bulk" } },
    "vsphere.folder": { vsphere: { folder: "teams/lab" } },
    "vsphere.existingFolder": { vsphere: { existingFolder: true } },
    "vsphere.library": node({ image: "rocky-9", vsphere: { library: "golden" } }),
    "vsphere.ova.url": { image: null, vsphere: { ova } },
    "vsphere.ova.sha256": { image: null, vsphere: { ova } },
    "vsphere.guestId": node({ image: "4210aaaa-bbbb-4ccc-8ddd-eeeeeeeeeeee", vsphere: { guestId: "rhel9_64Guest" } }),
    "vsphere.firmware": onNodes({ firmware: "bios" }),
    "vsphere.cores": onNodes({ cores: 4 }),
    "vsphere.memoryMiB": onNodes({ memoryMiB: 8192 }),
    "vsphere.cpuReservationMHz": onNodes({ cpuReservationMHz: 1000 }),
    "vsphere.memoryReservationMiB": onNodes({ memoryReservationMiB: 4096 }),
    "vsphere.latencySensitivity": onNodes({ latencySensitivity: "medium" }),
    "vsphere.nestedVirtualization": onNodes({ nestedVirtualization: true }),
    "vsphere.hardwareVersion": onNodes({ hardwareVersion: 19 }),
    "vsphere.keepForeignDisks": onNodes({ keepForeignDisks: true }),
    "vsphere.network": { vsphere: { network: "other" } },
    "vsphere.address": [
      onHost({ address: "192.0.2.99" }),
      onHost({ address: "192.0.2.21" }),
      { pools: { leased: { hosts: { 1: { vsphere: { address: "10.9.0.5" } } } } } },
    ],
    "vsphere.firstAddress": onNodes({ firstAddress: "192.0.2.31" }),
    "vsphere.subnet": [onNodes({ subnet: "192.0.2.0/25" }), onNodes({ subnet: null, gateway: null })],
    "vsphere.gateway": onNodes({ gateway: "192.0.2.254" }),
    "vsphere.nameservers": onNodes({ nameservers: ["192.0.2.3"] }),
    "vsphere.interface": onNodes({ interface: "eth0" }),
    "vsphere.macAddress": onHost({ macAddress: "00:50:56:00:00:01" }),
  },
});
