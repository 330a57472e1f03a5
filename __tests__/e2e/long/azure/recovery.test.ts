import { base } from "../../azure/base";
import { recoveryTest } from "../../support/recovery";

recoveryTest({
  // The other cluster then has the very group that this one would make.
  base: { ...base, azure: { ...base.azure, resourceGroup: { name: "labs" } } },
  pools: { web: { azure: { scaleSet: true } } },
  moments: {
    "the resource group": /^PUT \S+\/resourceGroups\/labs\?/i,
    "a VM": /^PUT \S+\/virtualMachines\//,
    "a disk": /^PUT \S+\/disks\//,
    "a disk's attachment": /^(PUT|PATCH) \S+\/virtualMachines\/.*"createOption":"Attach"/,
  },
});
