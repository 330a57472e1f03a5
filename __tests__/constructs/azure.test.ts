import { azureLab, resourceId } from "../support/azure";
import { example, synth } from "../support/clusters";

const setOf = (...edits: object[]) => synth(azureLab(...edits)).resource.azurerm_linux_virtual_machine_scale_set.node;
const existing = (name: string) => ({ name, existing: true });

describe("the example", () => {
  const { provider, resource } = synth(example("azure-muchos"), { name: "lake" });
  const rulesOf = (pool: string) =>
    resource.azurerm_network_security_group[`pool_${pool}`].security_rule.map(
      (rule: any) => `${rule.access} ${rule.protocol} ${rule.destination_port_range} ${rule.source_address_prefix}`,
    );

  it("never lets the provider roll or reimage members", () => {
    expect(provider.azurerm[0].features[0].virtual_machine_scale_set).toMatchObject([
      { reimage_on_manual_upgrade: false, roll_instances_when_required: false },
    ]);
  });

  it("makes one set a pool, with disks by LUN and no surplus members", () => {
    const disk = { caching: "ReadOnly", disk_size_gb: 128, storage_account_type: "Standard_LRS" };
    expect(resource.azurerm_linux_virtual_machine_scale_set).toMatchObject({
      leader: { name: "lake-leader", instances: 3, overprovision: false },
      worker: { name: "lake-worker", instances: 4, data_disk: [0, 1, 2].map((lun) => ({ ...disk, lun })) },
    });
  });

  it("opens SSH to the outside only on the proxy, and shuts out the rest of the network", () => {
    const inside = [
      "Allow Tcp 22 10.1.0.0/16",
      "Allow Icmp * 10.1.0.0/16",
      "Allow * * 10.1.0.0/16",
      "Deny * * VirtualNetwork",
    ];
    expect(rulesOf("worker")).toEqual(inside);
    expect(rulesOf("proxy")).toEqual(["Allow Tcp 22 203.0.113.0/24", ...inside]);
  });

  it("reaches members through the proxy, and gives them a way out before they boot", () => {
    expect(resource.null_resource.worker_1_ready.connection.bastion_host).toContain(
      "azurerm_public_ip.proxy_1_address",
    );
    expect(resource.azurerm_linux_virtual_machine_scale_set.worker.depends_on).toContain(
      "azurerm_subnet_nat_gateway_association.cluster",
    );
  });
});

it("chooses accelerated networking and the OS disk by size, unless the file does", () => {
  const traits = (...edits: object[]) => {
    const set = setOf(...edits);
    return [set.network_interface[0].enable_accelerated_networking, set.os_disk.storage_account_type];
  };
  expect(traits({ size: "Standard_D8s_v3" })).toEqual([true, "Premium_LRS"]);
  expect(traits({ size: "Standard_A2_v2" })).toEqual([false, "Standard_LRS"]);
  expect(traits({ azure: { acceleratedNetworking: false }, rootDisk: { type: "StandardSSD_LRS" } })).toEqual([
    false,
    "StandardSSD_LRS",
  ]);
});

it("gives only a spot set an eviction policy", () => {
  expect(setOf({ azure: { spot: true, maxPrice: 0.2 } })).toMatchObject({
    priority: "Spot",
    eviction_policy: "Deallocate",
    max_bid_price: 0.2,
  });
  expect(setOf()).not.toHaveProperty("eviction_policy");
});

it("takes an image by id, with its plan", () => {
  const image = resourceId("Microsoft.Compute/images/golden");
  const set = setOf({ image, azure: { plan: "a|b|c" } });
  expect(set).toMatchObject({ source_image_id: image, plan: { name: "a", product: "b", publisher: "c" } });
  expect(set).not.toHaveProperty("source_image_reference");
});

it("leaves the LUNs of later disks alone when one is removed", () => {
  expect(setOf({ disks: { a: "removed", b: { sizeGiB: 1 } } }).data_disk).toMatchObject([{ lun: 1 }]);
});

it("manages no part of an existing group, network or subnet", () => {
  const azure = { resourceGroup: existing("rg"), network: existing("net"), subnet: existing("hosts") };
  const types = Object.keys(synth(azureLab({ azure })).resource).filter((type) => type.startsWith("azurerm_"));
  expect(types).toEqual([
    "azurerm_application_security_group",
    "azurerm_linux_virtual_machine_scale_set",
    "azurerm_network_security_group",
  ]);
});

it("rebuilds an adopted VM on the interface that it had", () => {
  const interfacesOf = (azure: object) => {
    const host = { adopt: { id: resourceId("Microsoft.Compute/virtualMachines/gate") }, azure };
    const file = azureLab({ azure: { scaleSet: false }, pools: { node: { hosts: { 1: host } } } });
    return synth(file).resource.azurerm_linux_virtual_machine.node_1.network_interface_ids;
  };
  const other = resourceId("Microsoft.Network/networkInterfaces/gate123");
  expect(interfacesOf({})).toEqual([resourceId("Microsoft.Network/networkInterfaces/gate-nic")]);
  expect(interfacesOf({ adoptInterface: other })).toEqual([other]);
});

it("grows the JSON in step with a set's members", () => {
  const size = (count: number) =>
    JSON.stringify(synth(example("azure-muchos", { pools: { worker: { count } } }))).length;
  const [small, medium, large] = [size(100), size(200), size(300)];
  expect((large - medium) / (medium - small)).toBeCloseTo(1, 1);
});

it("keeps an existing subnet's neighbours out with rules that do not grow with the cluster", () => {
  const existing = (name: string) => ({ name, existing: true });
  const azure = { resourceGroup: existing("rg"), network: existing("net"), subnet: existing("hosts") };
  const rulesFor = (count: number) => {
    const pools = { web: { count }, db: { count, azure: { scaleSet: false } } };
    const { resource, locals } = synth(azureLab({ azure, pools }));
    return JSON.stringify([resource.azurerm_network_security_group, locals.members_by_address]);
  };
  expect(rulesFor(2)).toContain("azurerm_application_security_group.cluster.id");
  expect(rulesFor(30)).toBe(rulesFor(2));
});
