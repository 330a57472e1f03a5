import { base } from "../../linode/base";
import { randomEditsTest } from "../../support/random-edits";

randomEditsTest({
  // A root disk that fills the larger plan would not fit the smaller.
  base: { ...base, rootDisk: { sizeGiB: 20 } },
  otherImage: "linode/debian13",
  sizes: [{ size: "g6-standard-2" }, { size: "g6-standard-4" }],
  restartsFor: ["type"],
});
