import { base } from "../../azure/base";
import { randomEditsTest } from "../../support/random-edits";

randomEditsTest({ base, otherImage: "rockylinux-x86_64|resf|9-base|latest", restartsFor: ["size"] });
