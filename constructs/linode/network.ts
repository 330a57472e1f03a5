import { Construct } from "constructs";
import type { Cluster } from "../../model/cluster";
import { vpcLabel } from "../../model/platforms/linode/labels";
import { linodeSettings } from "../../model/platforms/linode/settings";
import type { Instance } from "../../providers/linode/instance";
import type { InstanceConfigA, InstanceConfigInterfaceA } from "../../providers/linode/instance-config";
import { Vpc } from "../../providers/linode/vpc";
import { VpcSubnet } from "../../providers/linode/vpc-subnet";
import { addressOf, pin } from "../elements";
import { TerraformData } from "../terraform-data";
import { interpolate } from "../text";
import { numericId } from "./attributes";

/** Where private addresses come from: a VPC of the cluster's own, or the range that a region's customers share. */
export class Network extends Construct {
  /** Undefined without `linode.vpcRange`. */
  readonly subnet: VpcSubnet | undefined;
  /** Replaces every host when the network changes. The provider would migrate them, with new addresses unplanned. */
  readonly marker: TerraformData;

  constructor(scope: Construct, id: string, cluster: Cluster) {
    super(scope, id);
    const { region, vpcRange } = linodeSettings.of(cluster);
    this.marker = pin(new TerraformData(this, "network", { input: `${region} ${vpcRange ?? "shared"}` }));
    if (vpcRange === undefined) return;
    const vpc = pin(new Vpc(this, "cluster", { label: vpcLabel(cluster), region }));
    this.subnet = pin(new VpcSubnet(this, "hosts", { vpcId: numericId(vpc), label: "hosts", ipv4: vpcRange }));
  }

  /** For a host's config. The NAT gives a VPC host its public address. */
  get interfaces(): InstanceConfigInterfaceA[] | undefined {
    return this.subnet && [{ purpose: "vpc", primary: true, subnetId: numericId(this.subnet), ipv4: { nat11: "any" } }];
  }

  privateAddress(instance: Instance, config: InstanceConfigA): string {
    return interpolate(
      this.subnet ? `${addressOf(config)}.interface[0].ipv4[0].vpc` : `${addressOf(instance)}.private_ip_address`,
    );
  }
}
