import { randomUUID } from "node:crypto";
import type { ApiServer } from "../../api-server";
import { attachedDisk, checkStorage, type Compute, type Login, loginOf, refuseOverQuota } from "./compute";
import type { OsProfile, StorageProfile } from "./compute";
import type { Network } from "./network";
import { accepted, page } from "./replies";
import { groupOf, type Reference, refuse, type Resource, type Store } from "./store";

export interface VirtualMachine {
  vmId?: string;
  additionalCapabilities?: object;
  hardwareProfile: { vmSize: string };
  osProfile: OsProfile;
  storageProfile: StorageProfile;
  networkProfile: { networkInterfaces: Reference[] };
}

export interface ManagedDisk {
  diskSizeGB: number;
  osType?: string;
  publicNetworkAccess?: string;
  creationData: { createOption: string };
}

const route = "/subscriptions/:subscription/resourceGroups/:group/providers/Microsoft.Compute/virtualMachines/:name";

/** Machines outside scale sets, and their managed disks. */
export class Machines {
  /** Azure never shows first-boot data again, so it is kept apart from the resource. */
  private readonly logins = new Map<string, Login>();

  constructor(
    private readonly store: Store,
    private readonly network: Network,
    private readonly compute: Compute,
  ) {
    store.define<VirtualMachine>("virtualMachines", {
      beforeSave: (machine, previous) => this.prepare(machine, previous),
      afterSave: (machine) => this.run(machine),
      afterDelete: ({ id }) => {
        this.detachAll(id);
        compute.remove(id);
      },
    });
    store.define<ManagedDisk>("disks", {
      beforeSave: (disk, previous) => {
        disk.properties.publicNetworkAccess ??= "Enabled";
        if (disk.properties.diskSizeGB < (previous?.properties.diskSizeGB ?? 0)) {
          refuse("BadRequest", "Disk size can only be increased.");
        }
      },
      afterSave: ({ managedBy }) => {
        const owner = managedBy === undefined ? undefined : store.find<VirtualMachine>(managedBy);
        if (owner) this.run(owner);
      },
    });
  }

  serve(api: ApiServer): void {
    const ownerOf = (path: string): Resource<VirtualMachine> => this.store.get(path.slice(0, path.lastIndexOf("/")));
    api.route("GET", `${route}/instanceView`, () => ({ body: { statuses: [{ code: "PowerState/running" }] } }));
    api.route("GET", `${route}/vmSizes`, () => ({ body: { value: [] } }));
    for (const action of ["powerOff", "deallocate"]) {
      api.route("POST", `${route}/${action}`, ({ path }) => {
        this.compute.powerOff(ownerOf(path).id);
        return accepted(api);
      });
    }
    api.route("POST", `${route}/start`, ({ path }) => {
      this.run(ownerOf(path));
      return accepted(api);
    });
    // The provider grows a disk without stopping its machine only if this list says that the size allows it.
    api.route("GET", "/subscriptions/:subscription/providers/Microsoft.Compute/skus", (request) => {
      const sizes = this.store.all<VirtualMachine>("virtualMachines").map(({ properties }) => ({
        resourceType: "virtualMachines",
        name: properties.hardwareProfile.vmSize,
        capabilities: [{ name: "HyperVGenerations", value: "V1,V2" }],
      }));
      return page(api, request, sizes);
    });
  }

  private prepare(machine: Resource<VirtualMachine>, previous?: Resource<VirtualMachine>): void {
    const { hardwareProfile, osProfile, storageProfile } = machine.properties;
    checkStorage(hardwareProfile.vmSize, storageProfile);
    const disks = (storageProfile.dataDisks ?? []).map((slot) => this.store.follow(slot.managedDisk as Reference));
    for (const disk of disks) {
      if (disk.managedBy && disk.managedBy !== machine.id)
        refuse("OperationNotAllowed", `${disk.name} is in use.`, 409);
      if (disk.zones?.[0] !== machine.zones?.[0]) refuse("BadRequest", `${disk.name} is not in the VM's zone.`);
    }
    if (!previous) this.provision(machine);
    delete osProfile.customData;
    delete machine.properties.additionalCapabilities;
    this.detachAll(machine.id);
    for (const disk of [...disks, this.store.follow(storageProfile.osDisk.managedDisk as Reference)]) {
      disk.managedBy = machine.id;
    }
  }

  private provision({ id, name, location, properties }: Resource<VirtualMachine>): void {
    if (name.length > 64) refuse("InvalidParameter", "The name of a Linux machine can have at most 64 characters.");
    if (this.compute.room < 1) refuseOverQuota();
    this.logins.set(id, loginOf(properties.osProfile));
    properties.vmId = randomUUID();
    const { osDisk, imageReference } = properties.storageProfile;
    imageReference.exactVersion = `9.${this.compute.imageVersion}.0`;
    osDisk.name ??= `${name}_OsDisk_1_${properties.vmId.slice(0, 8)}`;
    osDisk.diskSizeGB ??= 30;
    osDisk.osType = "Linux";
    osDisk.managedDisk.id = `${groupOf(id)}/providers/Microsoft.Compute/disks/${osDisk.name}`;
    this.store.save<ManagedDisk>(osDisk.managedDisk.id, {
      location,
      sku: { name: osDisk.managedDisk.storageAccountType ?? "Standard_LRS" },
      properties: { diskSizeGB: osDisk.diskSizeGB, osType: "Linux", creationData: { createOption: "FromImage" } },
    });
  }

  private detachAll(machineId: string): void {
    for (const disk of this.store.all("disks")) if (disk.managedBy === machineId) delete disk.managedBy;
  }

  private run({ id, name, properties }: Resource<VirtualMachine>): void {
    this.compute.run({
      id,
      name,
      loginKeys: [],
      ...this.logins.get(id),
      systemDiskId: properties.vmId,
      addresses: properties.networkProfile.networkInterfaces.flatMap((each) => this.network.addressesOf(each)),
      disks: (properties.storageProfile.dataDisks ?? []).map(({ lun, managedDisk }) => {
        const disk = this.store.follow<ManagedDisk>(managedDisk as Reference);
        return attachedDisk(disk.id, lun, disk.properties.diskSizeGB);
      }),
    });
  }
}
