import { LinuxVirtualMachine } from "@cdktf/provider-azurerm/lib/linux-virtual-machine";
import { NetworkInterface } from "@cdktf/provider-azurerm/lib/network-interface";
import { NetworkInterfaceSecurityGroupAssociation } from "@cdktf/provider-azurerm/lib/network-interface-security-group-association";
import { PublicIp } from "@cdktf/provider-azurerm/lib/public-ip";
import type { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import type { Host } from "../../model/cluster";
import { machinePlace, wantsPublicAddress } from "../../model/platforms/azure/layout";
import { azureSettings } from "../../model/platforms/azure/settings";
import { addressOf, importAs, pin } from "../elements";
import type { Machine } from "../machine";
import { interpolate, literal } from "../text";
import { attachDisk } from "./disks";
import { foreignFields, hasAcceleratedNetworking, machineConfig, originFields, type PoolProps } from "./machine-config";
import { remember } from "./records";

/** A change to any of these would replace or stop the VM, so it applies to new VMs only. */
const creationOnly = [...originFields, "name", "computer_name", "zone", "custom_data", "admin_ssh_key"];
const keptWhenAdopted = [
  ...foreignFields,
  "network_interface_ids",
  "availability_set_id",
  "virtual_machine_scale_set_id",
  "platform_fault_domain",
  "license_type",
  "patch_mode",
  "patch_assessment_mode",
];

interface Connection {
  readonly networkInterface: NetworkInterface;
  readonly publicIp: PublicIp | undefined;
  readonly filter: TerraformResource;
  /** What must be in place before the VM boots. */
  readonly prerequisites: TerraformResource[];
}

/** A pool of lone VMs. Each one's interface, addresses and data disks outlive a rebuild. */
export class Hosts extends Construct {
  /** Apart, because a disk may share its name with another part of its host, such as the firewall. */
  private readonly dataDisks = new Construct(this, "disks");
  readonly machines: Machine[];

  constructor(
    scope: Construct,
    id: string,
    private readonly props: PoolProps,
  ) {
    super(scope, id);
    this.machines = props.pool.hosts.map((host) => {
      const { id: adoptedId } = host.settings.adopt;
      return adoptedId === undefined ? this.make(host) : this.adopt(host, adoptedId);
    });
  }

  private make(host: Host): Machine {
    const { networkInterface, publicIp, filter, prerequisites } = this.connect(host);
    const machine = this.virtualMachine(host, networkInterface.id, prerequisites, [
      `${addressOf(networkInterface)}.id`,
    ]);
    return {
      ...this.describe(host, machine),
      privateAddress: networkInterface.privateIpAddress,
      publicAddress: publicIp?.ipAddress,
      reachableAfter: [addressOf(filter)],
    };
  }

  private adopt(host: Host, adoptedId: string): Machine {
    const usualInterface = `${adoptedId.replace("Compute/virtualMachines", "Network/networkInterfaces")}-nic`;
    const machine = this.virtualMachine(host, azureSettings.of(host).adoptInterface ?? usualInterface, [], []);
    importAs(machine, adoptedId);
    this.props.firewall.membership?.list(`${addressOf(machine)}.private_ip_addresses`);
    // A rebuilt VM has the same resource id, but another VM id.
    const original = remember(this, `${host.id}_adopted`, machine.virtualMachineId);
    return {
      ...this.describe(host, machine),
      name: host.settings.name ?? machinePlace(this.props.context.cluster, host).name,
      isAdopted: `${addressOf(original)}.output == ${addressOf(machine)}.virtual_machine_id`,
      privateAddress: machine.privateIpAddress,
      publicAddress: machine.publicIpAddress,
    };
  }

  private describe(host: Host, machine: LinuxVirtualMachine): Omit<Machine, "privateAddress"> {
    return {
      host,
      id: machine.virtualMachineId,
      loginRecord: `base64decode(${addressOf(machine)}.custom_data)`,
      zone: host.zone && machine.zone,
      disks: host.disks.map((disk) => attachDisk(this.dataDisks, this.props.context.cluster, host, disk, machine)),
      resource: machine,
    };
  }

  private connect(host: Host): Connection {
    const { context, network, firewall } = this.props;
    const { name } = machinePlace(context.cluster, host);
    const common = { ...network.placement, tags: literal(host.settings.tags) };
    const publicIp = wantsPublicAddress(host)
      ? pin(
          new PublicIp(this, `${host.id}_address`, {
            ...common,
            name: `${name}-ip`,
            allocationMethod: "Static",
            // Terraform then lets the interface give up the address first. Azure refuses the other order.
            lifecycle: { ignoreChanges: ["name"], createBeforeDestroy: true },
          }),
        )
      : undefined;
    // Azure changes this only on a stopped VM, so a new size alone must not ask for it.
    const bySize = azureSettings.of(host).acceleratedNetworking === undefined ? ["accelerated_networking_enabled"] : [];
    const networkInterface = pin(
      new NetworkInterface(this, `${host.id}_interface`, {
        ...common,
        name: `${name}-nic`,
        acceleratedNetworkingEnabled: hasAcceleratedNetworking(host),
        ipConfiguration: [
          {
            name: "primary",
            subnetId: network.subnet.id,
            privateIpAddressAllocation: "Dynamic",
            publicIpAddressId: publicIp?.id,
          },
        ],
        lifecycle: { ignoreChanges: ["name", ...bySize], replaceTriggeredBy: [network.subnetMarker] },
      }),
    );
    const filter = pin(
      new NetworkInterfaceSecurityGroupAssociation(this, `${host.id}_firewall`, {
        networkInterfaceId: networkInterface.id,
        networkSecurityGroupId: firewall.groupOf(host.pool).id,
      }),
    );
    const joined = firewall.membership?.joinInterface(host, networkInterface) ?? [];
    return { networkInterface, publicIp, filter, prerequisites: [filter, ...joined] };
  }

  private virtualMachine(
    host: Host,
    interfaceId: string,
    after: TerraformResource[],
    builtOn: string[],
  ): LinuxVirtualMachine {
    const { context, network } = this.props;
    const { group, name } = machinePlace(context.cluster, host);
    const isAdopted = host.settings.adopt.id !== undefined;
    // A rebuilt VM must come back beside its disks, whatever the list of zones says by then.
    const zone = `${addressOf(remember(this, `${host.id}_zone`, host.zone ?? ""))}.output`;
    return pin(
      new LinuxVirtualMachine(this, host.id, {
        ...network.placement,
        ...(isAdopted && { resourceGroupName: group }),
        ...machineConfig(context, host),
        name,
        computerName: host.name.replaceAll("_", "-"),
        size: host.settings.size ?? "",
        zone: interpolate(`${zone} == "" ? null : ${zone}`),
        networkInterfaceIds: [interfaceId],
        dependsOn: [...after, ...network.wayOut],
        lifecycle: {
          ignoreChanges: [...creationOnly, ...(isAdopted ? keptWhenAdopted : [])],
          preventDestroy: host.guarded,
          replaceTriggeredBy: [context.generationMarker(host), ...builtOn],
        },
      }),
    );
  }
}
