import { randomEditsTest } from "../../support/random-edits";
import { base, planReading } from "../../vsphere/base";

randomEditsTest({ base, otherImage: "templates/rocky-10", ...planReading });
