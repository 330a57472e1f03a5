import { recoveryTest } from "../support/recovery";
import { base } from "./base";

recoveryTest({
  base: { ...base, openstack: { ...base.openstack, floatingIpPool: "public", antiAffinity: "soft" } },
  moments: {
    "a security group": /^POST \S+\/security-groups /,
    "a port": /^POST \S+\/ports /,
    "a server": /^POST \S+\/servers /,
    "a volume's attachment": /^POST \S+\/os-volume_attachments /,
  },
});
