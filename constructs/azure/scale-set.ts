import { DataAzurermVirtualMachineScaleSet } from "@cdktf/provider-azurerm/lib/data-azurerm-virtual-machine-scale-set";
import {
  LinuxVirtualMachineScaleSet,
  type LinuxVirtualMachineScaleSetNetworkInterface,
} from "@cdktf/provider-azurerm/lib/linux-virtual-machine-scale-set";
import { Construct } from "constructs";
import type { Host } from "../../model/cluster";
import { environmentTag } from "../../model/environment-tag";
import { dataDiskType, lunOf, scaleSetPlace, wantsPublicAddress } from "../../model/platforms/azure/layout";
import { azureDiskSettings, azureSettings } from "../../model/platforms/azure/settings";
import { addressOf, importAs, local, pin } from "../elements";
import { asMadeWithout } from "../login-record";
import type { Machine } from "../machine";
import { TerraformData } from "../terraform-data";
import { interpolate, literal } from "../text";
import { devicesAt, holdLun, markSetDisk } from "./disks";
import { foreignFields, hasAcceleratedNetworking, machineConfig, originFields, type PoolProps } from "./machine-config";
import { Members } from "./members";
import { condition, remember } from "./records";

const membersInOnePlacementGroup = 100;
/** It follows from the size, and Azure fixes it for the set's life: a new size must not replace the set. */
const creationOnly = ["os_disk[0].storage_account_type"];
const keptWhenAdopted = [
  ...foreignFields,
  ...originFields,
  "computer_name_prefix",
  "data_disk",
  "extension",
  "extension_operations_enabled",
  "network_interface",
  "upgrade_mode",
  "zones",
  "zone_balance",
];

/** A pool as one Uniform scale set. */
export class ScaleSet extends Construct {
  readonly resource: LinuxVirtualMachineScaleSet;
  readonly machines: Machine[];
  private readonly adoptedId: string | undefined;

  /** `model` is any of the pool's hosts, since they are all alike. */
  constructor(
    scope: Construct,
    id: string,
    private readonly props: PoolProps,
    private readonly model: Host,
  ) {
    super(scope, id);
    const { context, pool } = props;
    this.adoptedId = azureSettings.of(pool).adoptScaleSet;
    this.resource = this.scaleSet();
    const before = this.listBefore(`${id}_before`);
    const after = this.list(`${id}_after`, this.resource.resourceGroupName, this.resource.name);
    const members = new Members(this, `${id}_members`, {
      cluster: context.cluster,
      pool,
      set: addressOf(this.resource),
      before,
      after,
    });
    if (this.adoptedId) props.firewall.membership?.list(`${after}[*].private_ip_address`);
    const original = this.adoptedId && this.adopt(this.adoptedId, before);
    const reachableAfter = [members.gate, ...(this.adoptedId ? [] : this.awaitDisks(after))];

    const loginRecordOf = this.loginRecords(before, after);
    const disks = model.disks.map((disk) => ({
      devices: devicesAt(model, lunOf(model, disk)),
      isUnused: markSetDisk(this, this.resource, model, disk),
    }));
    this.machines = members.slots.map(({ host, id: memberId, member }) => ({
      host,
      id: interpolate(memberId),
      loginRecord: loginRecordOf(memberId),
      name: interpolate(`${member}.name`),
      isAdopted: original && `contains(${original}, ${member}.id)`,
      privateAddress: interpolate(`${member}.private_address`),
      publicAddress: wantsPublicAddress(host) ? interpolate(`${member}.public_address`) : undefined,
      zone: host.zone && interpolate(`${member}.zone`),
      disks: host.disks.map((disk, index) => ({ disk, devices: [], triggers: [], ...disks[index] })),
      reachableAfter,
      resource: this.resource,
    }));
  }

  private scaleSet(): LinuxVirtualMachineScaleSet {
    const { model, adoptedId } = this;
    const { context, pool, network } = this.props;
    const { group, name } = scaleSetPlace(context.cluster, pool);
    const luns = model.disks.map((disk) => {
      const record = remember(this, `${this.node.id}_${disk.name}_lun`, lunOf(model, disk));
      holdLun(record, "output", model, disk);
      return record;
    });
    const placement = pool.hosts.length > membersInOnePlacementGroup ? [] : ["single_placement_group"];
    return pin(
      new LinuxVirtualMachineScaleSet(this, pool.name, {
        ...network.placement,
        ...(adoptedId && { resourceGroupName: group }),
        ...machineConfig(context, model),
        name,
        computerNamePrefix: name.replaceAll("_", "-"),
        sku: model.settings.size ?? "",
        instances: pool.hosts.length,
        zones: model.settings.zones,
        upgradeMode: "Manual",
        // Surplus members would be listed, and given roles, just before Azure deletes them.
        overprovision: false,
        // Always, so that a set can grow past 100 members and shrink again: Azure allows no way back to true.
        singlePlacementGroup: false,
        scaleIn: { rule: "NewestVM" },
        networkInterface: [this.networkInterface()],
        dataDisk: model.disks.map((disk) => ({
          lun: lunOf(model, disk),
          diskSizeGb: disk.settings.sizeGiB,
          storageAccountType: dataDiskType(disk),
          caching: azureDiskSettings.of(disk).caching,
        })),
        dependsOn: [...luns, ...network.wayOut],
        lifecycle: {
          ignoreChanges: adoptedId ? [...keptWhenAdopted, ...placement] : creationOnly,
          preventDestroy: pool.hosts.some((host) => host.guarded || host.disks.some(({ guarded }) => guarded)),
          replaceTriggeredBy: adoptedId ? undefined : [network.subnetMarker],
        },
      }),
    );
  }

  private networkInterface(): LinuxVirtualMachineScaleSetNetworkInterface {
    const { pool, network, firewall } = this.props;
    const primary = { name: "primary", primary: true };
    const publicIpAddress = wantsPublicAddress(this.model) ? [{ name: "public" }] : undefined;
    const applicationSecurityGroupIds = this.adoptedId ? undefined : firewall.membership?.joinSet(pool);
    return {
      ...primary,
      enableAcceleratedNetworking: hasAcceleratedNetworking(this.model),
      networkSecurityGroupId: this.adoptedId ? undefined : firewall.groupOf(pool).id,
      ipConfiguration: [{ ...primary, subnetId: network.subnet.id, publicIpAddress, applicationSecurityGroupIds }],
    };
  }

  /**
   * A member does not show the first-boot data that it was made with. So the state lists those that came before the
   * record, as all do that a set without Muster's tag has at first, and those that have run while readiness or
   * `ssh.makeHostKey` was off.
   */
  private loginRecords(before: string, after: string): (memberId: string) => string {
    const isOwn = `can(${addressOf(this.resource)}.tags["${environmentTag}"])`;
    const earlier = interpolate(`${isOwn} ? [] : ${before}[*].virtual_machine_id`);
    const unrecorded = remember(this, `${this.node.id}_unrecorded`, earlier);
    const ranWithout = (name: string, isOn: boolean): TerraformData =>
      pin(
        new TerraformData(this, `${this.node.id}_${name}`, {
          input: isOn ? [] : interpolate(`${after}[*].virtual_machine_id`),
          lifecycle: { ignoreChanges: isOn ? ["input"] : undefined },
        }),
      );
    const { readiness, ssh } = this.model.settings;
    const [unready, keyless] = [ranWithout("unready", readiness), ranWithout("keyless", ssh.makeHostKey)];
    const present = literal(this.props.context.firstBoot(this.model).loginRecord);
    const record = local(this, `${this.node.id}_login`, present);
    return (memberId) => {
      const isIn = (list: TerraformData): string => `contains(${addressOf(list)}.input, ${memberId})`;
      return `${isIn(unrecorded)} ? "" : ${asMadeWithout(record, isIn(unready), isIn(keyless))}`;
    };
  }

  /** Returns the expression for the members. The provider asks for each one's interface in turn, which takes long. */
  private list(id: string, resourceGroupName: string, name: string): string {
    const source = new DataAzurermVirtualMachineScaleSet(this, id, {
      resourceGroupName,
      name,
      timeouts: { read: "30m" },
    });
    return `${addressOf(pin(source))}.instances`;
  }

  /**
   * The members as the plan finds them. Terraform defers a data source that refers to a changing resource,
   * but not one that reaches it through a local: this one waits only while the set has no id.
   */
  private listBefore(id: string): string {
    const { group, name } = scaleSetPlace(this.props.context.cluster, this.props.pool);
    if (this.adoptedId) return this.list(id, group, name);
    const setName = local(this, `${this.node.id}_name`, interpolate(`basename(${addressOf(this.resource)}.id)`));
    return this.list(id, group, interpolate(setName));
  }

  /** Imports the set, and returns the expression for the VM ids of the members that came with it. */
  private adopt(adoptedId: string, before: string): string {
    const { name, hosts, retired, settings } = this.props.pool;
    importAs(this.resource, adoptedId);
    // The guard knows nothing yet of members that the file never counted.
    const message =
      `The adopted set has ${interpolate(`length(${before})`)} members, and a count of ${hosts.length} would delete some. ` +
      `Raise pools.${name}.count, or list the numbers above it in retired.`;
    const keepsMembers = condition(`length(${before}) <= ${hosts.length + retired.length}`, message);
    if (settings.protect) this.resource.addOverride("lifecycle.precondition", [keepsMembers]);
    return `${addressOf(remember(this, `${this.node.id}_adopted`, interpolate(`${before}[*].virtual_machine_id`)))}.output`;
  }

  /**
   * New or larger disks reach existing members only when someone upgrades them, which may also restart or reimage
   * them. Until then this stops the deploy with the command, where readiness would wait in vain.
   */
  private awaitDisks(after: string): string[] {
    const { group, name } = scaleSetPlace(this.props.context.cluster, this.props.pool);
    const gate = pin(new TerraformData(this, `${this.node.id}_disks`));
    gate.addOverride(
      "triggers_replace",
      this.model.disks.map((disk) => `${disk.name} ${disk.settings.sizeGiB}`).join(),
    );
    const message =
      `Members of ${name} still have their earlier disks. Upgrade each in turn with ` +
      `az vmss update-instances --resource-group '${group}' --name ${name} --instance-ids ID, and deploy again. ` +
      "An upgrade also restarts a member whose size has changed, and wipes the OS disk of one whose image has.";
    const refusal = `echo \\"${message}\\" && exit 1`;
    const command = interpolate(`alltrue(${after}[*].latest_model_applied) ? "exit 0" : "${refusal}"`);
    gate.addOverride("provisioner", [{ "local-exec": { command } }]);
    return [addressOf(gate)];
  }
}
