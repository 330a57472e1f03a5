import { dayTwoTest } from "../support/day-two";
import { base } from "./base";

dayTwoTest({ base, keepsAddress: true, replacingEdit: (pool) => (pool.openstack = { network: "other-net" }) });
