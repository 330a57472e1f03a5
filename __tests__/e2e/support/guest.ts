import type { FileSettings } from "../../../rig/environment-file";
import { Guests } from "../../../rig/guest";
import { base } from "../openstack/base";
import { useRig } from "./rig";

/** A rig whose one host, db_1, is a real guest under emulation. */
export function useGuest(db: FileSettings, hosts = new Guests()) {
  afterAll(() => hosts.stop());
  return useRig("lab", { ...base, profile: "ansible", domain: "lab.example.net", pools: { db } }, { hosts });
}
