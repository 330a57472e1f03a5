import { base } from "../../azure/base";
import { faultsTest } from "../../support/faults";

faultsTest({ base, quotaMessage: /exceeding\s+approved\s+Total\s+Regional\s+Cores\s+quota/ });
