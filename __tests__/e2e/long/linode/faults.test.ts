import { base } from "../../linode/base";
import { faultsTest } from "../../support/faults";

faultsTest({ base, quotaMessage: /Account Limit reached/ });
