import { recoveryTest } from "../../support/recovery";
import { base } from "../../vsphere/base";

recoveryTest({
  base,
  moments: {
    "a disk": /<CreateVirtualDisk_Task/,
    "a clone": /<CloneVM_Task/,
    "a machine's start": /<PowerOnVM_Task/,
  },
});
