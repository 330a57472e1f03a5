import type { Row } from "../../support/effects";

export const store = (patch: object) => ({ pools: { store: patch } });
const disk = (patch: object) => store({ disks: { data: patch } });
const existing = (name: string) => ({ name, existing: true });
export const otherOffer = "rockylinux-x86_64|resf|9-base|latest";
export const headRoles = ["namenode", "resourcemanager", "accumulomaster", "zookeeper"];

/** Edits that apply alike to lone VMs and to sets, for a file with the pool `store`. */
export const rows: Record<string, Row | Row[]> = {
  image: [{ image: "almalinux-x86_64|almalinux|10-gen2|latest" }, store({ image: otherOffer })],
  size: store({ size: "Standard_D8_v5" }),
  zones: store({ zones: ["1", "2"] }),
  "ssh.user": { ssh: { user: "other" } },
  "rootDisk.type": { rootDisk: { type: "StandardSSD_LRS" } },
  "disks.*.type": disk({ type: "StandardSSD_LRS" }),
  "disks.*.azure.lun": [disk({ azure: { lun: 0 } }), disk({ azure: { lun: 5 } })],
  "disks.*.azure.caching": disk({ azure: { caching: "None" } }),
  "azure.location": { azure: { location: "eastus" } },
  "azure.subscriptionId": { azure: { subscriptionId: "00000000-0000-4000-8000-00000000cafe" } },
  "azure.resourceGroup.name": { azure: { resourceGroup: { name: "other" } } },
  "azure.resourceGroup.existing": { azure: { resourceGroup: existing("lab-rg") } },
  "azure.network.name": { azure: { network: { name: "other" } } },
  "azure.network.existing": { azure: { resourceGroup: existing("lab-rg"), network: existing("lab-net") } },
  "azure.network.resourceGroup": { azure: { network: { ...existing("lab-net"), resourceGroup: "shared" } } },
  "azure.network.cidr": { azure: { network: { cidr: "10.0.0.0/9" } } },
  "azure.subnet.name": { azure: { subnet: { name: "other" } } },
  "azure.subnet.existing": {
    azure: { resourceGroup: existing("lab-rg"), network: existing("lab-net"), subnet: existing("lab-hosts") },
  },
  "azure.subnet.cidr": { azure: { subnet: { cidr: "10.1.0.0/17" } } },
  "azure.subnet.serviceEndpoints": { azure: { subnet: { serviceEndpoints: ["Microsoft.Storage"] } } },
  "azure.subnet.natGateway": { azure: { subnet: { natGateway: false } } },
  "azure.publicAddress": store({ azure: { publicAddress: true } }),
  "azure.acceleratedNetworking": store({ azure: { acceleratedNetworking: false } }),
  "azure.plan": store({ azure: { plan: "9-base|rockylinux-x86_64|resf" } }),
  "azure.spot": store({ azure: { spot: true } }),
  "azure.evictionPolicy": { pools: { cheap: { azure: { evictionPolicy: "Delete" } } } },
  "azure.maxPrice": { pools: { cheap: { azure: { maxPrice: 0.5 } } } },
  "azure.adoptScaleSet": { provenBy: "set-adoption.test.ts, since only a new pool can adopt" },
  "azure.adoptInterface": { provenBy: "the unit tests, since only an adopted host has it" },
};

export const names = { resourceGroup: { name: "lab-rg" }, network: { name: "lab-net" }, subnet: { name: "lab-hosts" } };
