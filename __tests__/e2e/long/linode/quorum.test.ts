import { base } from "../../linode/base";
import { quorumTest } from "../../support/quorum";

quorumTest({ base, resized: { size: "g6-standard-4" } });
