import { firewallTest } from "../support/firewall";
import { base } from "./base";

firewallTest(base);
