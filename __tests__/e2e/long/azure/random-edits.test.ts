import { base } from "../../azure/base";
import { randomEditsTest } from "../../support/random-edits";

randomEditsTest({
  base,
  otherImage: "rockylinux-x86_64|resf|9-base|latest",
  sizes: [{ size: "Standard_D4s_v5" }, { size: "Standard_D8s_v5" }],
  restartsFor: ["size"],
});
