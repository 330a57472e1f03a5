import { randomEditsTest } from "../support/random-edits";
import { edits } from "./edits";

randomEditsTest({ ...edits, draws: 6 });
