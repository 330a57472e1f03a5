import { inExistingSubnet } from "../../aws/base";
import { dayTwoTest } from "../../support/day-two";

dayTwoTest({ base: inExistingSubnet, keepsAddress: true, replacingEdit: (pool) => (pool.size = "m7g.large") });
