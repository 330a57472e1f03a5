import { Construct } from "constructs";
import type { Cluster, Host } from "../../model/cluster";
import { openstackSettings, serverName } from "../../model/platforms/openstack";
import { DataOpenstackNetworkingNetworkV2 } from "../../providers/openstack/data-openstack-networking-network-v2";
import { NetworkingFloatingipV2 } from "../../providers/openstack/networking-floatingip-v2";
import { NetworkingPortV2 } from "../../providers/openstack/networking-port-v2";
import { addressOf, once, pin } from "../elements";
import { interpolate, literal } from "../text";
import type { Firewall } from "./firewall";
import { isUuid } from "./ids";

export interface NetworkProps {
  readonly cluster: Cluster;
  readonly firewall: Firewall;
}

export interface Attachment {
  readonly port: NetworkingPortV2;
  readonly privateAddress: string;
  readonly publicAddress: string | undefined;
}

/** A port of its own for each host, so that a rebuilt server keeps its addresses. */
export class Network extends Construct {
  private readonly networkId = once((name, index) =>
    isUuid(name)
      ? name
      : pin(new DataOpenstackNetworkingNetworkV2(this, `network_${index + 1}`, { name: literal(name) })).id,
  );

  constructor(
    scope: Construct,
    id: string,
    private readonly props: NetworkProps,
  ) {
    super(scope, id);
  }

  attach(host: Host): Attachment {
    const { network, floatingIpPool } = openstackSettings.of(host);
    const port = pin(
      new NetworkingPortV2(this, `${host.id}_port`, {
        name: literal(serverName(this.props.cluster, host)),
        networkId: this.networkId(network),
        securityGroupIds: this.props.firewall.groupIdsOf(host),
      }),
    );
    const floatingIp =
      floatingIpPool === undefined
        ? undefined
        : pin(
            new NetworkingFloatingipV2(this, `${host.id}_floating_ip`, {
              pool: literal(floatingIpPool),
              portId: port.id,
            }),
          );
    // A dual-stack network lists both kinds of address, in no promised order.
    const privateAddress = interpolate(`[for ip in ${addressOf(port)}.all_fixed_ips : ip if !strcontains(ip, ":")][0]`);
    return { port, privateAddress, publicAddress: floatingIp?.address };
  }
}
