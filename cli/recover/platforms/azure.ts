// Ids follow from names. The environment's tag tells whose a resource is; what has no tags belongs to its parts.
import { environmentTag } from "../../../model/environment-tag";
import { type Cloud, type Finder, holds, oursIf, type PlatformRecovery, type Values } from "../finder";

async function groupId(cloud: Cloud, name: string): Promise<string> {
  return `/subscriptions/${(await cloud.read("azurerm_client_config", {}))?.subscription_id}/resourceGroups/${name}`;
}

const judge: Finder["judge"] = (found, wanted) => oursIf(found.tags?.[environmentTag] === wanted.tags[environmentTag]);

function tagged(kind: string): Finder {
  return {
    needs: ["resource_group_name", "name"],
    id: async ({ resource_group_name, name }, cloud) =>
      `${await groupId(cloud, resource_group_name)}/providers/Microsoft.${kind}/${name}`,
    judge,
  };
}

/** A link between two resources that have been found. Its id is theirs, joined. */
function link(first: string, second: string, id = (a: string, b: string): string => `${a}|${b}`): Finder {
  return {
    needs: [first, second],
    id: (wanted) => id(wanted[first], wanted[second]),
    judge: (found: Values, wanted: Values) => oursIf(found[second].toLowerCase() === wanted[second].toLowerCase()),
  };
}

export const azure: PlatformRecovery = {
  provider: "azurerm",
  notFound: /non-existent remote object|data disk .* was not found/,
  finders: {
    azurerm_resource_group: { needs: ["name"], id: ({ name }, cloud) => groupId(cloud, name), judge },
    azurerm_virtual_network: tagged("Network/virtualNetworks"),
    azurerm_subnet: {
      needs: ["resource_group_name", "virtual_network_name", "name"],
      id: async ({ resource_group_name, virtual_network_name, name }, cloud) =>
        `${await groupId(cloud, resource_group_name)}/providers/Microsoft.Network/virtualNetworks/${virtual_network_name}/subnets/${name}`,
      // In a network that others share, nothing tells whose a subnet is.
      judge: ({ id }, _, cloud) => oursIf(holds(cloud, "azurerm_virtual_network", id.replace(/\/subnets\/[^/]+$/, ""))),
    },
    azurerm_public_ip: tagged("Network/publicIPAddresses"),
    azurerm_nat_gateway: tagged("Network/natGateways"),
    azurerm_nat_gateway_public_ip_association: link("nat_gateway_id", "public_ip_address_id"),
    azurerm_subnet_nat_gateway_association: link("subnet_id", "nat_gateway_id", (subnet) => subnet),
    azurerm_network_security_group: tagged("Network/networkSecurityGroups"),
    azurerm_network_interface: tagged("Network/networkInterfaces"),
    azurerm_network_interface_security_group_association: link("network_interface_id", "network_security_group_id"),
    azurerm_linux_virtual_machine: tagged("Compute/virtualMachines"),
    azurerm_linux_virtual_machine_scale_set: tagged("Compute/virtualMachineScaleSets"),
    azurerm_managed_disk: tagged("Compute/disks"),
    azurerm_virtual_machine_data_disk_attachment: link(
      "virtual_machine_id",
      "managed_disk_id",
      (machine, disk) => `${machine}/dataDisks/${disk.split("/").at(-1)}`,
    ),
  },
};
