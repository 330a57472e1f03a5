import { DataAwsAmiIds } from "@cdktf/provider-aws/lib/data-aws-ami-ids";
import { DataAwsEc2InstanceType } from "@cdktf/provider-aws/lib/data-aws-ec2-instance-type";
import { DataAwsEc2InstanceTypeOfferings } from "@cdktf/provider-aws/lib/data-aws-ec2-instance-type-offerings";
import { Construct } from "constructs";
import type { Cluster, Host } from "../../model/cluster";
import { isImageId } from "../../model/platforms/aws";
import { awsSettings } from "../../model/platforms/aws/settings";
import { addressOf, local, once, pin } from "../elements";
import { interpolate, literal } from "../text";

/** Stands for the AMI when no image matches. */
export const noImage = "none";

function idFor(kind: string, size: string): string {
  return `${kind}_${size.replace(".", "_")}`;
}

/** Look-ups of what EC2 offers, each made once for all the hosts that need it. */
export class Catalog extends Construct {
  private readonly types = once((size) =>
    addressOf(pin(new DataAwsEc2InstanceType(this, idFor("type", size), { instanceType: size }))),
  );

  private readonly zones = once((size) => {
    const filter = [{ name: "instance-type", values: [size] }];
    const offerings = pin(
      new DataAwsEc2InstanceTypeOfferings(this, idFor("offerings", size), {
        locationType: "availability-zone",
        filter,
      }),
    );
    return local(this, idFor("zones", size), interpolate(`sort(${addressOf(offerings)}.locations)`));
  });

  private readonly images = once((key, index) => {
    const [pattern, owner, size] = JSON.parse(key) as [string, string, string];
    const isArm = `contains(${this.types(size)}.supported_architectures, "arm64")`;
    // A list, newest first, because the look-up of one image fails once it is withdrawn, and with it every destroy.
    const images = pin(
      new DataAwsAmiIds(this, `image_${index + 1}`, {
        owners: [owner],
        filter: [
          { name: "name", values: [literal(pattern)] },
          { name: "state", values: ["available"] },
          { name: "architecture", values: [interpolate(`${isArm} ? "arm64" : "x86_64"`)] },
        ],
      }),
    );
    return interpolate(`try(${addressOf(images)}.ids[0], "${noImage}")`);
  });

  constructor(
    scope: Construct,
    id: string,
    private readonly cluster: Cluster,
  ) {
    super(scope, id);
  }

  /** The address of the host's instance type. */
  typeOf(host: Host): string {
    return this.types(host.settings.size ?? "");
  }

  /** A bare expression for the zones that offer the host's instance type. */
  zonesOffering(host: Host): string {
    return this.zones(host.settings.size ?? "");
  }

  /** A bare expression for the host's zone: the file's, or else the first that offers its type and is no Local Zone. */
  zoneOf(host: Host): string {
    if (host.zone) return `"${host.zone}"`;
    const { region } = awsSettings.of(this.cluster);
    return `concat(regexall("${region}[a-h]", join(" ", ${this.zonesOffering(host)})), ["${region}a"])[0]`;
  }

  imageOf(host: Host): string {
    const { image = "", size } = host.settings;
    return isImageId(image) ? image : this.images(JSON.stringify([image, awsSettings.of(host).imageOwner, size]));
  }
}
