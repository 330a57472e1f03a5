import { base } from "../../azure/base";
import { faultsTest } from "../../support/faults";

faultsTest({
  base,
  quotaMessage: /exceeding\s+approved\s+Total\s+Regional\s+Cores\s+quota/,
  // The provider records a VM only once its wait has ended.
  needsRecovery: true,
});
