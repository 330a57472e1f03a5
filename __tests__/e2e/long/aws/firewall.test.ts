import { firewallTest } from "../../support/firewall";
import { base } from "../../aws/base";

firewallTest(base);
