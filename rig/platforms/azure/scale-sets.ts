import { randomUUID } from "node:crypto";
import type { ApiRequest, ApiServer } from "../../api-server";
import { attachedDisk, checkStorage, type Compute, type Login, loginOf, refuseOverQuota } from "./compute";
import type { OsProfile, StorageProfile } from "./compute";
import type { Network } from "./network";
import { accepted, page } from "./replies";
import { type Reference, refuse, type Resource, type Store } from "./store";

interface AddressConfiguration {
  name: string;
  properties: { subnet: Reference; publicIPAddressConfiguration?: object };
}

export interface ScaleSet {
  uniqueId?: string;
  orchestrationMode?: string;
  additionalCapabilities?: object;
  singlePlacementGroup: boolean;
  virtualMachineProfile: {
    osProfile: OsProfile;
    extensionProfile?: { extensions?: object[] };
    storageProfile: StorageProfile;
    networkProfile: {
      networkInterfaceConfigurations: { name: string; properties: { ipConfigurations: AddressConfiguration[] } }[];
    };
  };
}

interface Member {
  readonly id: string;
  readonly instanceId: number;
  readonly vmId: string;
  readonly zone?: string;
  readonly privateAddress: string;
  readonly publicAddress?: string;
  readonly login: Login;
  /** The set's model as it was when this member was made or last upgraded. */
  model: string;
  systemDiskId: string;
}

interface Membership {
  /** Oldest first. */
  members: Member[];
  customData?: string;
}

const route =
  "/subscriptions/:subscription/resourceGroups/:group/providers/Microsoft.Compute/virtualMachineScaleSets/:set";
const memberRoute = `${route}/virtualMachines/:member`;

/** Uniform scale sets with manual upgrades. */
export class ScaleSets {
  /** Azure may give a new member any free id. While this is set it gets the lowest; otherwise one past the highest. */
  reuseIds = false;
  private readonly memberships = new Map<string, Membership>();

  constructor(
    private readonly store: Store,
    private readonly network: Network,
    private readonly compute: Compute,
  ) {
    store.define<ScaleSet>("virtualMachineScaleSets", {
      beforeSave: (set, previous) => this.prepare(set, previous),
      afterSave: (set) => this.resize(set),
      afterDelete: (set) => {
        for (const member of this.membership(set).members) compute.remove(member.id);
        this.memberships.delete(set.id);
      },
    });
  }

  /** As at the console, the capacity drops too. With `keepCapacity`, the set is left short, as by a failed start. */
  deleteMember(memberId: string, keepCapacity = false): void {
    const set = this.store.get<ScaleSet>(memberId.replace(/\/virtualMachines\/\d+$/, ""));
    const membership = this.membership(set);
    membership.members = membership.members.filter(({ id }) => id !== memberId);
    this.compute.remove(memberId);
    if (set.sku && !keepCapacity) set.sku.capacity = membership.members.length;
  }

  /** As `az vmss update-instances` does. */
  upgradeMembers(setId: string): void {
    const set = this.store.get<ScaleSet>(setId);
    for (const member of this.membership(set).members) {
      member.model = modelOf(set);
      this.run(set, member);
    }
  }

  /** What each member was made or last upgraded with, by its id. The set's own profile may be newer. */
  profiles(): Map<string, ScaleSet["virtualMachineProfile"]> {
    const members = [...this.memberships.values()].flatMap(({ members }) => members);
    return new Map(members.map(({ id, model }) => [id, JSON.parse(model).profile]));
  }

  serve(api: ApiServer): void {
    api.route("GET", `${route}/virtualMachines`, (request) => {
      const set = this.setOf(request);
      const members = this.membership(set).members.map((member) => describeMember(set, member));
      return page(api, request, members);
    });
    api.route("GET", `${memberRoute}/networkInterfaces`, (request) =>
      page(api, request, [describeInterface(this.memberOf(request))]),
    );
    api.route(
      "GET",
      `${memberRoute}/networkInterfaces/:nic/ipConfigurations/:ip/publicIPAddresses/:name`,
      (request) => ({
        body: { properties: { ipAddress: this.memberOf(request).publicAddress } },
      }),
    );
    const actions: Record<string, (set: Resource<ScaleSet>, member: Member) => void> = {
      manualupgrade: (set, member) => (member.model = modelOf(set)),
      reimage: (_, member) => (member.systemDiskId = randomUUID()),
    };
    for (const [name, act] of Object.entries(actions)) {
      api.route("POST", `${route}/${name}`, (request) => {
        const set = this.setOf(request);
        for (const instanceId of request.json<{ instanceIds: string[] }>().instanceIds) {
          const member = this.memberOf(request, instanceId);
          act(set, member);
          this.run(set, member);
        }
        return accepted(api);
      });
    }
  }

  private setOf({ path }: ApiRequest): Resource<ScaleSet> {
    return this.store.get(path.split("/").slice(0, 9).join("/"));
  }

  private memberOf(request: ApiRequest, instanceId = request.param("member")): Member {
    const member = this.membership(this.setOf(request)).members.find((each) => String(each.instanceId) === instanceId);
    return member ?? refuse("NotFound", `The set has no instance ${instanceId}.`, 404);
  }

  private membership(set: Resource<ScaleSet>): Membership {
    const membership = this.memberships.get(set.id) ?? { members: [] };
    this.memberships.set(set.id, membership);
    return membership;
  }

  private prepare(set: Resource<ScaleSet>, previous?: Resource<ScaleSet>): void {
    const { properties } = set;
    const { osProfile, storageProfile, extensionProfile } = properties.virtualMachineProfile;
    const capacity = set.sku?.capacity ?? 0;
    const limit = properties.singlePlacementGroup ? 100 : 1000;
    if (capacity > limit) refuse("InvalidParameter", `The capacity ${capacity} exceeds this set's limit of ${limit}.`);
    if (properties.singlePlacementGroup && previous?.properties.singlePlacementGroup === false) {
      refuse("PropertyChangeNotAllowed", "Changing property 'singlePlacementGroup' is not allowed.", 409);
    }
    checkStorage(set.sku?.name ?? "", storageProfile);
    this.store.follow(addressConfigurationOf(set).properties.subnet);
    loginOf(osProfile);
    const membership = this.membership(set);
    // The quota is checked for the whole request, before any member is made.
    if (capacity - membership.members.length > Math.max(0, this.compute.room)) refuseOverQuota();

    membership.customData = osProfile.customData ?? membership.customData;
    delete osProfile.customData;
    delete properties.additionalCapabilities;
    storageProfile.osDisk.diskSizeGB ??= 30;
    // The provider's import relies on the list being there.
    if (extensionProfile) extensionProfile.extensions ??= [];
    properties.uniqueId ??= randomUUID();
    properties.orchestrationMode = "Uniform";
  }

  private resize(set: Resource<ScaleSet>): void {
    const { members, customData } = this.membership(set);
    const capacity = set.sku?.capacity ?? 0;
    for (const surplus of members.splice(capacity)) this.compute.remove(surplus.id);
    const { subnet, publicIPAddressConfiguration } = addressConfigurationOf(set).properties;
    while (members.length < capacity) {
      const instanceId = this.freeId(members.map((member) => member.instanceId));
      const member: Member = {
        id: `${set.id}/virtualMachines/${instanceId}`,
        instanceId,
        vmId: randomUUID(),
        zone: set.zones?.[members.length % set.zones.length],
        privateAddress: this.network.privateAddress(subnet),
        publicAddress: publicIPAddressConfiguration && this.network.publicAddress(),
        login: loginOf({ ...set.properties.virtualMachineProfile.osProfile, customData }),
        model: modelOf(set),
        systemDiskId: randomUUID(),
      };
      members.push(member);
      this.run(set, member);
    }
  }

  /** Ids run 0, 2, 10, 11, 13, 14, 16...: with gaps, and in an order that sorting them as text would upset. */
  private freeId(taken: readonly number[]): number {
    if (this.reuseIds) return [...taken.keys(), taken.length].find((id) => !taken.includes(id)) ?? 0;
    const highest = Math.max(-1, ...taken);
    if (highest < 10) return [0, 2, 10].find((id) => id > highest) ?? 0;
    return highest + (highest % 3 === 2 ? 2 : 1);
  }

  private run(set: Resource<ScaleSet>, member: Member): void {
    this.compute.run({
      id: member.id,
      // The test host takes this for its host name, which can have no underscore.
      name: `${set.name}-${member.instanceId}`,
      addresses: [member.privateAddress, member.publicAddress].filter((address) => address !== undefined),
      ...member.login,
      systemDiskId: member.systemDiskId,
      disks: (set.properties.virtualMachineProfile.storageProfile.dataDisks ?? []).map(({ lun, diskSizeGB = 0 }) =>
        attachedDisk(`${member.vmId}-lun${lun}`, lun, diskSizeGB),
      ),
    });
  }
}

function modelOf(set: Resource<ScaleSet>): string {
  return JSON.stringify({ size: set.sku?.name, profile: set.properties.virtualMachineProfile });
}

function addressConfigurationOf(set: Resource<ScaleSet>): AddressConfiguration {
  const [first] = set.properties.virtualMachineProfile.networkProfile.networkInterfaceConfigurations;
  return first?.properties.ipConfigurations[0] ?? refuse("InvalidParameter", "The set has no IP configuration.");
}

function describeMember(set: Resource<ScaleSet>, member: Member): object {
  const { computerNamePrefix } = set.properties.virtualMachineProfile.osProfile;
  return {
    id: member.id,
    name: `${set.name}_${member.instanceId}`,
    instanceId: String(member.instanceId),
    location: set.location,
    zones: member.zone && [member.zone],
    properties: {
      vmId: member.vmId,
      provisioningState: "Succeeded",
      latestModelApplied: member.model === modelOf(set),
      osProfile: { computerName: computerNamePrefix + member.instanceId.toString(36).toUpperCase().padStart(6, "0") },
      instanceView: { statuses: [{ code: "PowerState/running" }] },
    },
  };
}

function describeInterface({ id, privateAddress, publicAddress }: Member): object {
  const publicIPAddress = publicAddress && { id: `${id}/networkInterfaces/a/ipConfigurations/b/publicIPAddresses/c` };
  const properties = { primary: true, privateIPAddress: privateAddress, publicIPAddress };
  return { properties: { primary: true, ipConfigurations: [{ properties }] } };
}
