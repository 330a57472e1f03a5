import { base } from "../../linode/base";
import { randomEditsTest } from "../../support/random-edits";

randomEditsTest({ base, otherImage: "linode/debian13", restartsFor: ["type"] });
