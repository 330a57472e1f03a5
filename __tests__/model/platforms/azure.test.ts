import { publicKeyLines } from "../../support/keys";
import { diffClusters } from "../../../model/diff";
import { parseImage, parsePlan } from "../../../model/platforms/azure/image";
import { leadersOf } from "../../../model/platforms/azure/layout";
import { traitsOf } from "../../../model/platforms/azure/sizes";
import { azureLab, resourceId } from "../../support/azure";
import { clusterOf, faultsOf } from "../../support/clusters";

const node = (settings: object) => ({ pools: { node: settings } });
const vmId = "01234567-89ab-cdef-0123-456789abcdef";

describe("images", () => {
  const reference = { publisher: "almalinux", offer: "almalinux-x86_64", sku: "9-gen2", version: "latest" };
  const id = resourceId("Microsoft.Compute/images/golden");

  it.each([
    ["almalinux-x86_64|almalinux|9-gen2|latest", { reference }],
    ["almalinux-x86_64|almalinux|9-gen2|latest||", { reference }],
    ["almalinux:almalinux-x86_64:9-gen2:latest", { reference }],
    [`||||${id}|`, { id }],
    [id, { id }],
    ["AlmaLinux 9", undefined],
    ["offer|publisher|sku", undefined],
    ["a|b|c|d|not-an-id|", undefined],
  ])("reads %s", (text, image) => expect(parseImage(text)).toEqual(image));

  it("takes ||| for no plan", () => {
    expect(parsePlan("|||")).toBeUndefined();
    expect(parsePlan("a|b|c|")).toEqual({ name: "a", product: "b", publisher: "c" });
  });
});

it.each([
  ["Standard_D8s_v3", { premiumDisks: true, acceleratedNetworking: true, maxDataDisks: 16, nvme: false }],
  ["Standard_D2s_v3", { acceleratedNetworking: false, maxDataDisks: 4 }],
  ["Standard_D2_v5", { premiumDisks: false, acceleratedNetworking: true }],
  ["Standard_DS3_v2", { premiumDisks: true, acceleratedNetworking: true }],
  ["Standard_E32-8ds_v5", { premiumDisks: true, maxDataDisks: 32 }],
  ["Standard_B2ms", { premiumDisks: true, acceleratedNetworking: false, spot: false }],
  ["Standard_A4_v2", { premiumDisks: false, acceleratedNetworking: false, spot: true }],
  ["Standard_D4s_v6", { nvme: true }],
  ["Standard_NC24ads_A100_v4", { premiumDisks: true, nvme: false }],
])("reads the traits of %s from its name", (size, traits) => expect(traitsOf(size)).toMatchObject(traits));

it.each<[string, object]>([
  ["image: is missing", { image: undefined, pools: { node: {} } }],
  ['size: "m1.large" is no VM size', { size: "m1.large" }],
  ['azure.location: "West US" is not valid', { azure: { location: "West US" } }],
  ["azure.resourceGroup.name: is missing", { azure: { resourceGroup: { existing: true } } }],
  ["azure.subnet.existing: needs an existing network", { azure: { subnet: { name: "ab", existing: true } } }],
  ["the network cannot be in a new group", { azure: { network: { name: "ab", existing: true } } }],
  ["is not inside the network's 10.0.0.0/8", { azure: { subnet: { cidr: "192.168.0.0/24" } } }],
  ["has room for 3 hosts, not 4", { azure: { subnet: { cidr: "10.0.0.0/29" } }, ...node({ count: 4 }) }],
  ["at most 1000 members", node({ count: 1001 })],
  ["zones: Azure's zones are numbers", { zones: ["westus2a"] }],
  ['Azure reserves "admin"', { ssh: { user: "admin" } }],
  ["only an Ed25519 or RSA key", { ssh: { publicKeys: [publicKeyLines.ecdsa] } }],
  ["tags.a/b: is not valid on Azure", { tags: { "a/b": "c" } }],
  ["only in case", { tags: { team: "a", Team: "b" } }],
  ["Standard_B2s has no spot capacity", { size: "Standard_B2s", azure: { spot: true } }],
  ["azure.maxPrice: is for spot hosts", { azure: { maxPrice: 1 } }],
  [
    "would delete a member's data disks",
    { azure: { spot: true, evictionPolicy: "Delete" }, disks: { a: { sizeGiB: 1 } } },
  ],
  ["takes no premium disks", { size: "Standard_D4_v5", disks: { a: { sizeGiB: 1, type: "Premium_LRS" } } }],
  ['Did you mean "Premium_LRS"?', { rootDisk: { type: "premium_lrs" } }],
  ["caches no disk above 4095 GiB", { disks: { a: { sizeGiB: 4096 } } }],
  ["LUN 1 is also that of disk a", { disks: { a: { sizeGiB: 1, azure: { lun: 1 } }, b: { sizeGiB: 1 } } }],
  [
    "Standard_D2s_v3 takes 4 data disks, not 5",
    node({ size: "Standard_D2s_v3", disks: Object.fromEntries([..."abcde"].map((name) => [name, { sizeGiB: 1 }])) }),
  ],
  ["the members of a set are all alike", node({ hosts: { 1: { generation: 1 } } })],
  ["a set chooses which members to delete", node({ count: 3, retired: [2] })],
  ["host 1 has no role that ties it to a member", node({ azure: { leaders: { 1: vmId } } })],
  ["adopt.id: is not valid here", node({ azure: { scaleSet: false }, hosts: { 1: { adopt: { id: "vm1" } } } })],
])("refuses a file with the fault: %s", (fault, edit) => {
  const file = { ...azureLab(edit), ...("image" in edit && edit) };
  expect(faultsOf(file)).toEqual([expect.stringContaining(fault)]);
});

it("refuses a set's name that leaves no room for its members' numbers", () => {
  expect(faultsOf(azureLab(), { name: "x".repeat(54) })).toEqual([expect.stringContaining("limit of 58 characters")]);
});

it("ties a host to its member when its roles keep state, or are not the whole pool's", () => {
  const pools = {
    ldr: { count: 4, roles: { namenode: 1, resourcemanager: 2, accumulomaster: 1, client: "all" } },
    zk: { count: 3, roles: ["zookeeper"] },
    wk: { count: 5, roles: ["worker"] },
  };
  const cluster = clusterOf(azureLab({ profile: "muchos", disks: { data: { sizeGiB: 1 } }, pools }));
  expect(cluster.pools.map((pool) => leadersOf(cluster, pool).length)).toEqual([2, 3, 0]);
});

describe("muster diff on a set with data disks", () => {
  const file = azureLab(node({ disks: { data: { sizeGiB: 10 } } }));
  const diff = (edit: object) => diffClusters(clusterOf(file), clusterOf(azureLab(file, edit)));

  it("leaves members alone for another size or version", () => {
    const { hosts, newHostsOnly } = diff({ size: "Standard_D8s_v5", image: "almalinux-x86_64|almalinux|9-gen2|9.6.1" });
    expect({ hosts, newHostsOnly }).toEqual({ hosts: [], newHostsOnly: ["image", "size"] });
  });

  it.each([
    ["another offer", { image: "a|b|c|latest" }],
    ["lone VMs", { azure: { scaleSet: false } }],
    ["becoming the bastion's pool, and so a lone VM", { ssh: { bastion: { pool: "node" } } }],
  ])("says that the guard refuses %s", (_, edit) => {
    expect(diff(edit).disks).toMatchObject([{ id: "node_1_data", action: "replaced", refused: true }]);
  });
});
