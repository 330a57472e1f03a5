import { isDeepStrictEqual } from "node:util";
import { isAsAdopted, type Host } from "../../model/cluster";
import type { SettingChange } from "../../model/platform";
import { staticNetwork } from "../../model/platforms/vsphere";
import type { Effect } from "../../model/setting";
import { forwardZone, reverseZone } from "./dns";
import { identityOf, nodeAddress } from "./nodes";
import { openshift4Settings } from "./settings";

/** What the host's DNS resources are made from. */
function recordsOf(host: Host): unknown {
  const address = nodeAddress(host);
  return openshift4Settings.of(host).dns.server && [host.fqdn, address, forwardZone(host), reverseZone(host, address)];
}

export function effectOf({ setting, before, after }: SettingChange): Effect | undefined {
  // The one host that this setting deletes is in only one version of the file, so it is never asked about.
  if (setting === "openshift4.bootstrap") return "nothing";
  const onRecords = isDeepStrictEqual(recordsOf(before), recordsOf(after)) ? "nothing" : "in-place";
  if (/^openshift4\.dns\.(?:server|zone|reverseZones)$/.test(setting)) return onRecords;
  if (["name", "domain", "roles"].includes(setting)) {
    return isAsAdopted(after) || identityOf(before) === identityOf(after) ? onRecords : "replace";
  }
  const keepsMachine = isAsAdopted(after) || (!staticNetwork(before) && !staticNetwork(after));
  return /^vsphere\.(?:address|firstAddress)$/.test(setting) && keepsMachine ? onRecords : undefined;
}
