import { base } from "../../vsphere/base";
import { quorumTest } from "../../support/quorum";

quorumTest({ base, resized: { vsphere: { memoryMiB: 8192 } } });
