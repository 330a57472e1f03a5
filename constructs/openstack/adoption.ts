import { Construct } from "constructs";
import { isAsAdopted, type Host } from "../../model/cluster";
import type { ComputeInstanceV2 } from "../../providers/openstack/compute-instance-v2";
import { DataOpenstackNetworkingPortIdsV2 } from "../../providers/openstack/data-openstack-networking-port-ids-v2";
import { DataOpenstackNetworkingPortV2 } from "../../providers/openstack/data-openstack-networking-port-v2";
import { addressOf, pin } from "../elements";
import { interpolate, literal, quoted } from "../text";
import { TerraformData } from "../terraform-data";

export interface AdoptedPortProps {
  readonly host: Host;
  readonly serverId: string;
  readonly networkId: string;
}

/** The port that an adopted server came with. The look-ups find nothing, without failing, once that server is gone. */
export class AdoptedPort extends Construct {
  /** An attribute's value. */
  readonly id: string;
  /** A bare expression for the list of its addresses. */
  readonly addresses: string;
  /** A bare expression for the list of security groups that it keeps. */
  readonly keptGroups: string;
  /** The address of a marker that changes at the host's first rebuild. */
  readonly rebuildMarker: string;

  constructor(scope: Construct, { host, serverId, networkId }: AdoptedPortProps) {
    super(scope, `${host.id}_adopted_port`);
    const ports = pin(
      new DataOpenstackNetworkingPortIdsV2(this, `${host.id}_adopted_ports`, {
        deviceId: literal(serverId),
        networkId,
      }),
    );
    const ids = `${addressOf(ports)}.ids`;
    const port = pin(
      new DataOpenstackNetworkingPortV2(this, `${host.id}_adopted_port`, { portId: interpolate(`${ids}[0]`) }),
    );
    port.addOverride("count", interpolate(`min(1, length(${ids}))`));
    const listed = (attribute: string): string => `flatten(${addressOf(port)}[*].${attribute})`;
    const marker = pin(new TerraformData(this, `${host.id}_adopted`));
    marker.addOverride("input", isAsAdopted(host));

    this.id = interpolate(`try(${ids}[0], ${quoted(`server ${serverId} has no port on openstack.network`)})`);
    this.addresses = listed("all_fixed_ips");
    this.keptGroups = isAsAdopted(host) ? listed("all_security_group_ids") : "[]";
    this.rebuildMarker = addressOf(marker);
  }
}

/** The first label of the name that an adopted server has, made fit for an inventory. */
export function presentName(server: ComputeInstanceV2): string {
  return interpolate(`replace(split(".", ${addressOf(server)}.name)[0], "/[^A-Za-z0-9_-]/", "-")`);
}
