import { base } from "../../linode/base";
import { recoveryTest } from "../../support/recovery";

recoveryTest({
  base: { ...base, linode: { ...base.linode, vpcRange: "10.8.0.0/22" } },
  moments: {
    "a Linode": /^POST \S+\/linode\/instances /,
    "its disk": /^POST \S+\/disks /,
    "its config, before the boot": /^POST \S+\/configs /,
    "a volume": /^POST \S+\/volumes /,
  },
});
