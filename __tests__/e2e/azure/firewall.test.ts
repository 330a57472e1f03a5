import { firewallTest } from "../support/firewall";
import { base, setBase } from "./base";

firewallTest(base);
firewallTest(setBase, "azure, for scale sets");
