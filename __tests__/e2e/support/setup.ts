import { assertSealed } from "../../../rig/seal";

assertSealed();
// Only a bound on a hang: nothing here measures time.
jest.setTimeout(20 * 60 * 1000);
