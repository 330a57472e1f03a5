import { base } from "../../linode/base";
import { dayTwoTest } from "../../support/day-two";

dayTwoTest({ base, keepsAddress: false });
