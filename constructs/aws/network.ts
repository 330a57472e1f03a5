import { Eip } from "@cdktf/provider-aws/lib/eip";
import { NetworkInterface } from "@cdktf/provider-aws/lib/network-interface";
import { Token } from "cdktf";
import { Construct } from "constructs";
import type { Host } from "../../model/cluster";
import { awsSettings } from "../../model/platforms/aws/settings";
import { addressOf, pin } from "../elements";
import type { BuildContext } from "../machine";
import { TerraformData } from "../terraform-data";
import { interpolate, slot } from "../text";
import { importIfFound } from "./adoption";
import type { Catalog } from "./catalog";
import { required } from "./conditions";
import type { Firewall } from "./firewall";
import { hostTags } from "./tags";
import type { Vpc } from "./vpc";

export interface NetworkProps {
  readonly context: BuildContext;
  readonly catalog: Catalog;
  readonly vpc: Vpc;
  readonly firewall: Firewall;
}

export interface Attachment {
  /** The address of the host's network interface. */
  readonly networkInterface: string;
  /** An attribute's value that never changes while the host lives. */
  readonly zone: string;
  readonly elasticIp: string | undefined;
  /** Addresses of what must exist before the host boots. */
  readonly needs: readonly string[];
}

/** An interface of its own for each host, so that a rebuilt instance keeps its private address. */
export class Network extends Construct {
  constructor(
    scope: Construct,
    id: string,
    private readonly props: NetworkProps,
  ) {
    super(scope, id);
  }

  attach(host: Host, adopted: string | undefined): Attachment {
    const { context, firewall, vpc } = this.props;
    const place = this.placeOf(host, adopted);
    const tags = hostTags(context.cluster, host);
    const resource = pin(
      new NetworkInterface(this, `${host.id}_interface`, {
        subnetId: interpolate(`${place}.subnet`),
        privateIps: Token.asList(interpolate(`${place}.addresses`)),
        securityGroups: firewall.groupIdsOf(host),
        tags,
        lifecycle: {
          ignoreChanges: ["description", "private_ips"],
          // An adopted interface ends with its instance, so a rebuild makes another at the same address.
          replaceTriggeredBy: adopted ? [context.generationMarker(host)] : undefined,
        },
      }),
    );
    if (adopted) importIfFound(resource, `${adopted}[*].network_interface_id`);

    const networkInterface = addressOf(resource);
    const needs = [...vpc.routes, firewall.outbound];
    const zone = interpolate(`${place}.zone`);
    if (!awsSettings.of(host).elasticIp) return { networkInterface, zone, needs, elasticIp: undefined };
    const eip = pin(new Eip(this, `${host.id}_elastic_ip`, { domain: "vpc", networkInterface: resource.id, tags }));
    eip.dependsOn = [...vpc.routes];
    // EC2 refuses to associate an address while an instance is starting, so the address goes first.
    return { networkInterface, zone, needs: [...needs, addressOf(eip)], elasticIp: eip.publicIp };
  }

  /**
   * Records where a host was first put, and returns a bare expression for the record. Its interface and disks
   * read it, so they stay together whatever the file says later, and even if one of them is deleted by hand.
   */
  private placeOf(host: Host, adopted: string | undefined): string {
    const { catalog, vpc } = this.props;
    const { publicIp, elasticIp } = awsSettings.of(host);
    const subnet = vpc.subnetOf(host);
    const adoptedOr = (attribute: string, otherwise: string): string =>
      interpolate(adopted ? `try(${adopted}[0].${attribute}, ${otherwise})` : otherwise);
    const isJudged = publicIp !== undefined && !elasticIp && !adopted;
    const input = {
      subnet: adoptedOr("subnet_id", `${subnet}.id`),
      zone: adoptedOr("availability_zone", `${subnet}.availability_zone`),
      addresses: adopted ? interpolate(`${adopted}[*].private_ip`) : [],
      // Recorded, so that only a new host is held to it.
      suits: isJudged ? interpolate(`${subnet}.map_public_ip_on_launch == ${publicIp}`) : true,
    };
    const unoffered = `${host.name}: ${slot("self.input.zone")} does not offer ${host.settings.size}. Change size, or for a new host zones.`;
    const unsuited = `${host.name}: an existing subnet decides who gets a public address, and this one contradicts aws.publicIp. Choose another subnet, remove aws.publicIp, or set aws.elasticIp.`;
    const postcondition = [
      required(`contains(${catalog.zonesOffering(host)}, self.input.zone)`, unoffered),
      ...(isJudged ? [required("self.input.suits", unsuited)] : []),
    ];
    const lifecycle = { ignoreChanges: ["input"], postcondition };
    const record = pin(new TerraformData(this, `${host.id}_place`, { input, triggersReplace: vpc.id, lifecycle }));
    return `${addressOf(record)}.input`;
  }
}
