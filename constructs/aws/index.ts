import { AwsProvider } from "@cdktf/provider-aws/lib/provider";
import { awsSettings } from "../../model/platforms/aws/settings";
import { forget } from "../elements";
import type { PlatformBuilder } from "../machine";
import { Catalog } from "./catalog";
import { Disks } from "./disks";
import { Firewall } from "./firewall";
import { Hosts } from "./hosts";
import { Network } from "./network";
import { vpcOf } from "./vpc";

export const builder: PlatformBuilder = {
  restartsFor: ["instance_type"],
  provider: (scope, cluster) => new AwsProvider(scope, "aws", { region: awsSettings.of(cluster).region }),
  machines(scope, context) {
    const { cluster } = context;
    const catalog = new Catalog(scope, "catalog", cluster);
    const vpc = vpcOf(scope, cluster, catalog);
    const firewall = new Firewall(scope, "firewall", { cluster, vpc });
    const network = new Network(scope, "network", { context, catalog, vpc, firewall });
    const disks = new Disks(scope, "disks", { cluster, catalog });
    const keyPairs = cluster.hosts.map((host) => awsSettings.of(host).keyPair);
    if (!keyPairs.includes(undefined) && keyPairs.includes(`muster-${cluster.name}`))
      forget(scope, "key_pair", ["aws_key_pair.login"]);
    return new Hosts(scope, "hosts", { context, catalog, network, disks }).machines;
  },
};
