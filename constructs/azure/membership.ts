import { ApplicationSecurityGroup } from "@cdktf/provider-azurerm/lib/application-security-group";
import { DataAzurermResources } from "@cdktf/provider-azurerm/lib/data-azurerm-resources";
import { DataAzurermVirtualMachineScaleSet } from "@cdktf/provider-azurerm/lib/data-azurerm-virtual-machine-scale-set";
import type { NetworkInterface } from "@cdktf/provider-azurerm/lib/network-interface";
import { NetworkInterfaceApplicationSecurityGroupAssociation } from "@cdktf/provider-azurerm/lib/network-interface-application-security-group-association";
import { Lazy, type TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { bastionOf, type Cluster, type Host, type Pool } from "../../model/cluster";
import { namesOf, scaleSetPlace, securityGroupName } from "../../model/platforms/azure/layout";
import { addressOf, local, pin } from "../elements";
import { expressionOf, interpolate, literal, quoted } from "../text";
import type { Network } from "./network";
import { remember } from "./records";

export interface MembershipProps {
  readonly cluster: Cluster;
  readonly network: Network;
}

/** A rule must have a source, and nothing comes from this one. */
const nobody = "192.0.2.0/32";

/**
 * Tells the cluster's hosts from their neighbours in an existing subnet. Hosts join an application security group, so
 * that no rule refers to the whole fleet. The few that cannot, or that run already, are listed by address.
 */
export class Membership extends Construct {
  readonly group: ApplicationSecurityGroup;
  /** An attribute's value: the addresses of the members outside the group. */
  readonly addresses: string;
  /** Bare expressions, each for a list of addresses. */
  private readonly lists: string[] = [];
  private isJoining?: string;

  constructor(
    scope: Construct,
    id: string,
    private readonly props: MembershipProps,
  ) {
    super(scope, id);
    const { cluster, network } = props;
    const tags = literal(cluster.settings.tags);
    this.group = pin(
      new ApplicationSecurityGroup(this, "cluster", { ...network.placement, name: this.groupName, tags }),
    );
    this.addresses = interpolate(
      local(this, "members_by_address", Lazy.stringValue({ produce: () => this.listAll() })),
    );
  }

  private get groupName(): string {
    return `${this.props.cluster.name}-members`;
  }

  /** For adopted machines, whose interfaces Muster leaves alone. Takes a bare expression for a list. */
  list(addresses: string): void {
    this.lists.push(addresses);
  }

  /** Returns what the host's VM must wait for. */
  joinInterface(host: Host, networkInterface: NetworkInterface): TerraformResource[] {
    // Every login goes through the bastion, so the rules name it from the start.
    if (host === bastionOf(this.props.cluster)) {
      this.list(`[${addressOf(networkInterface)}.private_ip_address]`);
      return [];
    }
    this.isJoining ??= this.runsWithoutGroup(host.pool);
    const ids = { networkInterfaceId: networkInterface.id, applicationSecurityGroupId: this.group.id };
    return [pin(new NetworkInterfaceApplicationSecurityGroupAssociation(this, `${host.id}_membership`, ids))];
  }

  /**
   * Returns the groups for the set's model. A member keeps the model that it was made with, so those that the first
   * deploy with the group finds are listed for as long as they live. The set waits for the rules, so they are looked
   * up by name, with no reference to it.
   */
  joinSet(pool: Pool): string[] {
    const { group, name } = scaleSetPlace(this.props.cluster, pool);
    const exists = this.exists(`pool_${pool.name}_found`, "Microsoft.Compute/virtualMachineScaleSets", name);
    const set = new DataAzurermVirtualMachineScaleSet(this, `pool_${pool.name}_running`, {
      resourceGroupName: group,
      name,
      timeouts: { read: "30m" },
    });
    set.addOverride("count", interpolate(`${exists} ? 1 : 0`));
    const members = `flatten(${addressOf(pin(set))}[*].instances)`;
    const earlier = remember(this, `pool_${pool.name}_before_group`, interpolate(`${members}[*].virtual_machine_id`));
    const isEarlier = `contains(${addressOf(earlier)}.input, each.virtual_machine_id)`;
    this.list(`[for each in ${members} : each.private_ip_address if ${isEarlier}]`);
    return [this.group.id];
  }

  /** Whether the pool's VMs run already while the group is yet to be made. */
  private runsWithoutGroup(pool: Pool): string {
    const rules = securityGroupName(this.props.cluster, pool.name);
    const hasRules = this.exists("rules_found", "Microsoft.Network/networkSecurityGroups", rules);
    return `${hasRules} && !${this.exists("group_found", "Microsoft.Network/applicationSecurityGroups", this.groupName)}`;
  }

  /** Asks the whole subscription, since a question about a resource group that is yet to be made fails. */
  private exists(id: string, type: string, name: string): string {
    const found = addressOf(pin(new DataAzurermResources(this, id, { type, name })));
    const group = quoted(namesOf(this.props.cluster).group.toLowerCase());
    return `contains([for each in ${found}.resources : lower(split("/", each.id)[4])], ${group})`;
  }

  private listAll(): string {
    const listed = `coalescelist(distinct(compact(flatten([${this.lists.join(", ")}]))), ["${nobody}"])`;
    // Nothing orders the rules' change after the VMs' joining, so the deploy in which they join keeps the subnet.
    const subnet = expressionOf(this, this.props.network.subnetRange);
    return interpolate(this.isJoining ? `${this.isJoining} ? tolist([${subnet}]) : tolist(${listed})` : listed);
  }
}
