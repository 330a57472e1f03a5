import { dayTwoTest } from "../../support/day-two";
import { base, staticAddresses } from "../../vsphere/base";

dayTwoTest({
  base,
  replacingEdit: (pool) => (pool.vsphere = { ...staticAddresses, firstAddress: "192.0.2.50" }),
  // These hosts use DHCP. A static address is kept, which vsphere/images.test.ts shows.
  keepsAddress: false,
});
