import { base } from "../../azure/base";
import { dayTwoTest } from "../../support/day-two";

dayTwoTest({ base, keepsAddress: true });
