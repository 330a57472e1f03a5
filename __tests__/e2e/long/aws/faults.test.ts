import { inExistingSubnet } from "../../aws/base";
import { faultsTest } from "../../support/faults";

faultsTest({ base: inExistingSubnet, quotaMessage: /VcpuLimitExceeded/ });
