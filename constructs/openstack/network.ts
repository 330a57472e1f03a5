import { Construct } from "constructs";
import type { Cluster, Host } from "../../model/cluster";
import { openstackSettings, qualifiedName } from "../../model/platforms/openstack";
import { isUuid } from "../../model/values";
import { DataOpenstackNetworkingNetworkV2 } from "../../providers/openstack/data-openstack-networking-network-v2";
import { NetworkingFloatingipV2 } from "../../providers/openstack/networking-floatingip-v2";
import { NetworkingPortV2 } from "../../providers/openstack/networking-port-v2";
import { addressOf, importAs, once, pin } from "../elements";
import { expressionOf, interpolate, literal } from "../text";
import { AdoptedPort } from "./adoption";
import type { Firewall } from "./firewall";

export interface NetworkProps {
  readonly cluster: Cluster;
  readonly firewall: Firewall;
}

export interface Attachment {
  readonly port: NetworkingPortV2;
  readonly privateAddress: string;
  readonly publicAddress: string | undefined;
}

/** Settings of an imported port that the file cannot state, and that its machine may rely on. */
const keptOnImport = ["fixed_ip", "allowed_address_pairs", "extra_dhcp_option", "description"];

/** A dual-stack network lists both kinds of address, in no promised order. */
function onlyIpv4(addresses: string): string {
  return `[for ip in ${addresses} : ip if !strcontains(ip, ":")]`;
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
    const networkId = this.networkId(openstackSettings.of(host).network);
    const groupIds = this.props.firewall.groupIdsOf(host);
    const port = pin(
      new NetworkingPortV2(this, `${host.id}_port`, {
        name: literal(qualifiedName(this.props.cluster, host)),
        networkId,
        securityGroupIds: groupIds,
        lifecycle: { ignoreChanges: keptOnImport },
      }),
    );
    const serverId = host.settings.adopt.id;
    if (serverId !== undefined) this.adopt(port, groupIds, new AdoptedPort(this, { host, serverId, networkId }));
    const privateAddress = interpolate(`${onlyIpv4(`${addressOf(port)}.all_fixed_ips`)}[0]`);
    return { port, privateAddress, publicAddress: this.floatingIp(host, port)?.address };
  }

  private adopt(port: NetworkingPortV2, groupIds: readonly string[], adopted: AdoptedPort): void {
    importAs(port, adopted.id);
    // A running machine would lose traffic with its groups, and the plan of an import would not show it.
    const ours = groupIds.map((id) => expressionOf(this, id)).join(", ");
    port.addOverride("security_group_ids", interpolate(`concat([${ours}], ${adopted.keptGroups})`));
    // Nova deletes a port that it made along with the server, so the first rebuild makes another with the same address.
    port.addOverride("lifecycle.replace_triggered_by", [adopted.rebuildMarker]);
    const content = { ip_address: interpolate("fixed_ip.value") };
    port.addOverride("dynamic.fixed_ip", { for_each: interpolate(onlyIpv4(adopted.addresses)), content });
  }

  private floatingIp(host: Host, port: NetworkingPortV2): NetworkingFloatingipV2 | undefined {
    const { floatingIpPool, adopt } = openstackSettings.of(host);
    if (floatingIpPool === undefined) return undefined;
    const floatingIp = pin(
      new NetworkingFloatingipV2(this, `${host.id}_floating_ip`, { pool: literal(floatingIpPool), portId: port.id }),
    );
    if (adopt.floatingIp !== undefined) importAs(floatingIp, adopt.floatingIp);
    return floatingIp;
  }
}
