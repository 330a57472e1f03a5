import type { RandomEditsTest } from "../support/random-edits";
import { base } from "./base";

export const edits: RandomEditsTest = {
  base,
  otherImage: "Rocky 10",
  sizes: [{ size: "m1.large" }, { size: "m1.xlarge" }],
  restartsFor: ["flavor_name", "flavor_id"],
};
