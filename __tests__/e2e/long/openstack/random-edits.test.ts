import { base } from "../../openstack/base";
import { randomEditsTest } from "../../support/random-edits";

randomEditsTest({ base, otherImage: "Rocky 10", restartsFor: ["flavor_name"] });
