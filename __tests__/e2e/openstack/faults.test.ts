import { faultsTest } from "../support/faults";
import { base } from "./base";

faultsTest({ base, quotaMessage: /Quota exceeded/ });
