import type { MachineToAdopt, RigContext } from "../../stand-in";
import type { OsProfile, StorageProfile } from "./compute";
import type { ManagedDisk, VirtualMachine } from "./machines";
import type { NetworkInterface } from "./network";
import type { ScaleSet } from "./scale-sets";
import { groupId, type Resource, type Store } from "./store";

interface Named {
  readonly name?: string;
  readonly existing?: boolean;
}

interface FileSettings {
  readonly size?: string;
  readonly ssh?: { readonly user?: string };
  readonly azure?: {
    readonly location?: string;
    readonly resourceGroup?: Named;
    readonly network?: Named & { readonly resourceGroup?: string };
    readonly subnet?: Named;
  };
}

export interface SetToAdopt extends MachineToAdopt {
  readonly capacity: number;
}

const cidr = "10.200.0.0/16";

/** What the subscription holds apart from Terraform's work, made and named as `muchos launch` does. */
export class Estate {
  private readonly foundations = new Set<string>();

  constructor(
    private readonly store: Store,
    private readonly context: RigContext,
  ) {}

  /** Whether Terraform is expected to leave this resource behind. */
  isFoundation(resource: Resource): boolean {
    return this.foundations.has(resource.id);
  }

  /** Makes the group, network and subnet that the file calls existing. */
  provideExisting(): void {
    const { resourceGroup, network, subnet } = this.settings.azure ?? {};
    if (resourceGroup?.existing) this.group(resourceGroup.name);
    if (network?.existing) this.network();
    if (subnet?.existing) this.subnet();
  }

  createMachine({ name, diskSizeGiB }: MachineToAdopt): Resource<VirtualMachine> {
    const { location, providers } = this;
    const { id: interfaceId } = this.provide<NetworkInterface>(
      `${providers}/Microsoft.Network/networkInterfaces/${name}-nic`,
      { ipConfigurations: [{ name: "default", properties: { subnet: { id: this.subnet().id } } }] },
    );
    const disk = this.store.save<ManagedDisk>(`${providers}/Microsoft.Compute/disks/${name}-datadisk-0`, {
      location,
      sku: { name: "Standard_LRS" },
      properties: { diskSizeGB: diskSizeGiB, creationData: { createOption: "Empty" } },
    });
    return this.store.save<VirtualMachine>(`${providers}/Microsoft.Compute/virtualMachines/${name}`, {
      location,
      properties: {
        hardwareProfile: { vmSize: this.size },
        osProfile: { ...this.osProfile, computerName: name },
        storageProfile: storageProfile(diskSizeGiB, disk),
        networkProfile: { networkInterfaces: [{ id: interfaceId }] },
      },
    });
  }

  createScaleSet({ name, capacity, diskSizeGiB }: SetToAdopt): Resource<ScaleSet> {
    const ipConfigurations = [{ name: "default", properties: { subnet: { id: this.subnet().id } } }];
    const properties = {
      overprovision: true,
      singlePlacementGroup: true,
      upgradePolicy: { mode: "Manual" },
      virtualMachineProfile: {
        osProfile: { ...this.osProfile, computerNamePrefix: name },
        storageProfile: storageProfile(diskSizeGiB),
        networkProfile: { networkInterfaceConfigurations: [{ name, properties: { primary: true, ipConfigurations } }] },
      },
    };
    const id = `${this.providers}/Microsoft.Compute/virtualMachineScaleSets/${name}`;
    return this.store.save<ScaleSet>(id, { location: this.location, sku: { name: this.size, capacity }, properties });
  }

  private get settings(): FileSettings {
    return this.context.settings() as FileSettings;
  }

  private get location(): string {
    return this.settings.azure?.location ?? "westus2";
  }

  private get size(): string {
    return this.settings.size ?? "Standard_D8s_v3";
  }

  private get providers(): string {
    return `${this.group(this.existingName(this.settings.azure?.resourceGroup)).id}/providers`;
  }

  private get osProfile(): OsProfile {
    const adminUsername = this.settings.ssh?.user ?? "azureuser";
    const publicKeys = [{ path: `/home/${adminUsername}/.ssh/authorized_keys`, keyData: this.context.publicKey }];
    const linuxConfiguration = { disablePasswordAuthentication: true, provisionVMAgent: true, ssh: { publicKeys } };
    return { adminUsername, linuxConfiguration };
  }

  private existingName(named?: Named): string | undefined {
    return named?.existing ? named.name : undefined;
  }

  private group(name = "earlier-rg"): Resource {
    return this.provide(groupId(name), {});
  }

  private network(): Resource {
    const { network } = this.settings.azure ?? {};
    const providers = network?.resourceGroup ? `${this.group(network.resourceGroup).id}/providers` : this.providers;
    const id = `${providers}/Microsoft.Network/virtualNetworks/${this.existingName(network) ?? "earlier-vnet"}`;
    return this.provide(id, { addressSpace: { addressPrefixes: ["10.0.0.0/8"] } });
  }

  private subnet(): Resource {
    const name = this.existingName(this.settings.azure?.subnet) ?? "earlier-subnet";
    return this.provide(`${this.network().id}/subnets/${name}`, { addressPrefix: cidr });
  }

  private provide<Properties extends object>(id: string, properties: Properties): Resource<Properties> {
    const found = this.store.find<Properties>(id);
    if (found) return found;
    this.foundations.add(id);
    return this.store.save<Properties>(id, { location: this.location, properties });
  }
}

function storageProfile(diskSizeGB: number, disk?: Resource): StorageProfile {
  const imageReference = { publisher: "OpenLogic", offer: "CentOS", sku: "7.5", version: "latest" };
  const managedDisk = { id: disk?.id, storageAccountType: "Standard_LRS" };
  return {
    imageReference,
    osDisk: { caching: "ReadWrite", createOption: "FromImage", managedDisk: { storageAccountType: "Standard_LRS" } },
    dataDisks: [{ lun: 0, name: disk?.name, caching: "ReadOnly", createOption: "Empty", diskSizeGB, managedDisk }],
  };
}
