import { faultsTest } from "../../support/faults";
import { base } from "../../vsphere/base";

faultsTest({ base, quotaMessage: /Insufficient disk space/ });
