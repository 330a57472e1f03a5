import { randomEditsTest } from "../../support/random-edits";
import { base, planReading } from "../../vsphere/base";

randomEditsTest({
  base,
  otherImage: "templates/rocky-10",
  sizes: [{ vsphere: { cores: 2 } }, { vsphere: { cores: 4 } }],
  ...planReading,
});
