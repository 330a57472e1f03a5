import { inExistingSubnet } from "../../aws/base";
import { adoptionTest } from "../../support/adoption";

adoptionTest({ base: inExistingSubnet });
