import { inExistingSubnet, planReading } from "../../aws/base";
import { randomEditsTest } from "../../support/random-edits";

randomEditsTest({
  base: inExistingSubnet,
  otherImage: "Rocky-10-EC2-Base-*",
  sizes: [{ size: "m7i.large" }, { size: "m7i.xlarge" }],
  ...planReading,
});
