import { edits } from "../../openstack/edits";
import { randomEditsTest } from "../../support/random-edits";

randomEditsTest(edits);
