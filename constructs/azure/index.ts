import { AzurermProvider } from "@cdktf/provider-azurerm/lib/provider";
import { isScaleSet } from "../../model/platforms/azure/layout";
import { azureSettings } from "../../model/platforms/azure/settings";
import type { PlatformBuilder } from "../machine";
import { Firewall } from "./firewall";
import { Hosts } from "./hosts";
import { Network } from "./network";
import { markOwnership } from "./ownership";
import { ScaleSet } from "./scale-set";

const virtualMachineScaleSet = {
  // Without these, azurerm reimages every member on a size change, while the plan shows an in-place update.
  reimageOnManualUpgrade: false,
  rollInstancesWhenRequired: false,
  // Otherwise the members' interfaces may outlast the set, and keep its subnet from being deleted.
  scaleToZeroBeforeDeletion: true,
};

export const builder: PlatformBuilder = {
  restartsFor: ["size"],
  provider: (scope, cluster) =>
    new AzurermProvider(scope, "azurerm", {
      subscriptionId: azureSettings.of(cluster).subscriptionId,
      // Registering takes rights over the whole subscription.
      resourceProviderRegistrations: "none",
      features: [{ virtualMachineScaleSet: [virtualMachineScaleSet] }],
    }),
  machines(scope, context) {
    const { cluster } = context;
    const network = new Network(scope, "network", cluster);
    const firewall = new Firewall(scope, "firewall", { cluster, network });
    const machines = cluster.pools.flatMap((pool) => {
      const props = { context, pool, network, firewall };
      const id = `pool_${pool.name}`;
      const [model] = pool.hosts;
      return (model && isScaleSet(pool) ? new ScaleSet(scope, id, props, model) : new Hosts(scope, id, props)).machines;
    });
    markOwnership(scope, cluster);
    return machines;
  },
};
