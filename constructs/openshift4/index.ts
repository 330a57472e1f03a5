import type { Workload } from "../machine";
import { dnsProviders } from "./dns";
import { FirstBoots } from "./first-boot";
import { Helper } from "./helper";
import { install } from "./installation";
import { prepare } from "./preparation";

export const workload: Workload = {
  providers: dnsProviders,
  start(scope, cluster) {
    const firstBoots = new FirstBoots(scope, "first-boots", cluster);
    return {
      firstBoot: (host, hostKey) => ({ format: "ignition", expression: firstBoots.ignition(host, hostKey) }),
      waitsFor: () => true,
      finish(machines, logins) {
        for (const { host, resource } of machines) firstBoots.record(host, resource);
        const helper = new Helper(scope, "helper", cluster, logins);
        return install(helper, machines, prepare(helper));
      },
    };
  },
};
