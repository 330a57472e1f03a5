import { openstackSettings } from "../../model/platforms/openstack";
import { OpenstackProvider } from "../../providers/openstack/provider";
import type { PlatformBuilder } from "../machine";
import { literal } from "../text";
import { Firewall } from "./firewall";
import { Hosts } from "./hosts";
import { Network } from "./network";

export const builder: PlatformBuilder = {
  provider: (scope, cluster) =>
    new OpenstackProvider(scope, "openstack", {
      region: literal(openstackSettings.of(cluster).region),
      maxRetries: 10,
    }),
  machines(scope, context) {
    const firewall = new Firewall(scope, "firewall", context.cluster);
    const network = new Network(scope, "network", { cluster: context.cluster, firewall });
    return new Hosts(scope, "hosts", { context, network }).machines;
  },
};
