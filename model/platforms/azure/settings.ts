import * as v from "valibot";
import { anywhere, group, hostOnly, poolOnly, section, setting, topOnly, topOrPool } from "../../setting";
import { cidr, flag, integer, matching, type Value } from "../../values";

const guid = (what: string): Value<string> =>
  matching(/^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i, `${what}, such as 01234567-89ab-cdef-0123-456789abcdef`);
const groupName = matching(/^[\w().-]{0,89}[\w()-]$/, "up to 90 letters, digits and _ - ( ) ., not ending in a dot");
const networkName = matching(
  /^[a-z0-9][\w.-]{0,62}\w$/i,
  "2 to 64 letters, digits and _ . -, starting and ending with a letter or digit",
);

export function resourceIdPattern(type: string): RegExp {
  return new RegExp(`^/subscriptions/[0-9a-fA-F-]{36}/resourceGroups/[\\w().-]+/providers/${type}/[\\w.-]+$`);
}

export function resourceIdForm(type: string): string {
  return `an id of the form /subscriptions/ID/resourceGroups/GROUP/providers/${type}/NAME`;
}

function resourceId(type: string): Value<string> {
  return matching(resourceIdPattern(type), resourceIdForm(type));
}

export const azureSettings = section("azure", {
  location: setting(
    topOnly,
    "delete",
    matching(/^[a-z][a-z0-9]+$/, "a region's short name, such as westus2"),
    "The region, such as `westus2`.",
  ),
  subscriptionId: setting(
    topOnly,
    "nothing",
    v.optional(guid("a subscription's id")),
    "The subscription. Without it, `ARM_SUBSCRIPTION_ID`. A live cluster cannot move to another.",
  ),
  resourceGroup: group({
    name: setting(topOnly, "delete", v.optional(groupName), "The resource group. Without it, `<file>-<location>`."),
    existing: setting(topOnly, "nothing", v.optional(flag, false), "The group exists. It is never tagged or deleted."),
  }),
  network: group({
    name: setting(topOnly, "replace", v.optional(networkName), "The virtual network. Without it, `<file>-vnet`."),
    existing: setting(
      topOnly,
      "nothing",
      v.optional(flag, false),
      "The network exists. It is never tagged or deleted.",
    ),
    resourceGroup: setting(
      topOnly,
      "replace",
      v.optional(groupName),
      "The group that holds an existing network. Without it, the cluster's.",
    ),
    cidr: setting(
      topOnly,
      "nothing",
      v.optional(cidr, "10.0.0.0/8"),
      "The address space of a network that Muster makes.",
    ),
  }),
  subnet: group({
    name: setting(topOnly, "replace", v.optional(networkName), "The subnet. Without it, `<file>-subnet`."),
    existing: setting(
      topOnly,
      "nothing",
      v.optional(flag, false),
      "The subnet exists. It is never changed or deleted.",
    ),
    cidr: setting(
      topOnly,
      "nothing",
      v.optional(cidr, "10.1.0.0/16"),
      "The range of a subnet that Muster makes. Azure refuses a change that leaves a host outside it.",
    ),
    serviceEndpoints: setting(
      topOnly,
      "nothing",
      v.optional(v.array(matching(/^Microsoft(?:\.\w+)+$/, "a service, such as Microsoft.Storage")), []),
      "Service endpoints for a subnet that Muster makes.",
    ),
    natGateway: setting(
      topOnly,
      "nothing",
      v.optional(flag),
      "Gives a subnet that Muster makes a NAT gateway. Without it, there is one unless every host has a public address.",
    ),
  }),
  scaleSet: setting(
    topOrPool,
    "delete",
    v.optional(flag),
    "`false` makes lone VMs, whose data disks outlive them. Without it, every pool but the bastion's is a scale set.",
  ),
  publicAddress: setting(
    anywhere,
    "in-place",
    v.optional(flag),
    "Gives each host a public address. Without it, only the bastion's pool has them.",
  ),
  acceleratedNetworking: setting(
    anywhere,
    "in-place",
    v.optional(flag),
    "Without it, on for the sizes that are known to support it.",
  ),
  plan: setting(
    anywhere,
    "new-hosts",
    v.optional(matching(/^(?:(?:[\w.-]+\|){2}[\w.-]+\|?|\|{2,3})$/, "name|product|publisher, or ||| for none")),
    "A marketplace image's plan, as `name|product|publisher`. Without it, none.",
  ),
  spot: setting(anywhere, "new-hosts", v.optional(flag, false), "Uses spot capacity, which Azure may take back."),
  evictionPolicy: setting(
    anywhere,
    "new-hosts",
    v.optional(v.picklist(["Deallocate", "Delete"]), "Deallocate"),
    "What becomes of an evicted spot host. `Deallocate` keeps its disks.",
  ),
  maxPrice: setting(
    anywhere,
    "new-hosts",
    v.optional(v.pipe(v.number(), v.minValue(0.00001, "is too low. Write US dollars an hour, at least 0.00001."))),
    "The most to pay for a spot host, in US dollars an hour. Without it, the regular price.",
  ),
  leaders: setting(
    poolOnly,
    "in-place",
    v.optional(v.record(matching(/^[1-9]\d*$/, "a host's number"), guid("a member's VM id")), {}),
    "Hands the roles of a set's host, by its number, to the member with this VM id. It repairs the loss of a leader.",
  ),
  adoptScaleSet: setting(
    poolOnly,
    "nothing",
    v.optional(resourceId("Microsoft.Compute/virtualMachineScaleSets")),
    "The id of a running Uniform scale set to import as this pool.",
  ),
  adoptInterface: setting(
    hostOnly,
    "nothing",
    v.optional(resourceId("Microsoft.Network/networkInterfaces")),
    "The id of an adopted VM's network interface, which a rebuild reuses. Without it, `<VM>-nic` in the VM's group.",
  ),
});

export const azureDiskSettings = section("azure", {
  lun: setting(
    anywhere,
    "nothing",
    v.optional(integer(0, 63)),
    "The disk's LUN. Without it, its place under `disks`, from 0. A plan that moves a live disk is refused.",
  ),
  caching: setting(
    anywhere,
    "new-hosts",
    v.optional(v.picklist(["None", "ReadOnly", "ReadWrite"]), "ReadOnly"),
    "The host's cache for this disk.",
  ),
});
