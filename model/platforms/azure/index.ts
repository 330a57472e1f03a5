import type { Disk, Host } from "../../cluster";
import type { Implied, Platform, SettingChange } from "../../platform";
import type { Effect } from "../../setting";
import { checkAzure } from "./checks";
import { parseImage } from "./image";
import { dataDiskType, isAdopted, isScaleSet, lunOf, namesOf, osDiskType, wantsPublicAddress } from "./layout";
import { azureDiskSettings, azureSettings } from "./settings";
import { traitsOf } from "./sizes";

/** A set's settings are a model for members yet to come, apart from those that Azure fixes for the set's life. */
const effectsOnSets: Readonly<Record<string, Effect>> = {
  size: "new-hosts",
  "rootDisk.type": "nothing",
  "ssh.user": "replace",
  "azure.acceleratedNetworking": "new-hosts",
  "azure.plan": "replace",
  "azure.spot": "replace",
};

/** What an adopted machine or set keeps as its maker left it. */
const keptWhenAdopted = /^(?:image|zones|rootDisk\.|ssh\.user|azure\.(?!leaders))/;

/** A set can take another SKU or version of its image, but no other offer. */
function offerOf({ settings }: Host): string {
  const { publisher, offer } = parseImage(settings.image ?? "")?.reference ?? {};
  return `${publisher}:${offer}`;
}

function effectOf({ setting, before, after }: SettingChange): Effect | undefined {
  const differs = (valueOf: (host: Host) => unknown): boolean => valueOf(before) !== valueOf(after);
  // The bastion's pool has other defaults for both of these.
  if (["azure.scaleSet", "ssh.bastion.pool"].includes(setting) && differs(({ pool }) => isScaleSet(pool)))
    return "delete";
  if (["azure.publicAddress", "ssh.bastion.pool"].includes(setting)) {
    if (isAdopted(after) || !differs(wantsPublicAddress)) return "nothing";
    return isScaleSet(after.pool) ? "replace" : "in-place";
  }
  if (setting === "azure.scaleSet" || (isAdopted(after) && keptWhenAdopted.test(setting))) return "nothing";
  // A lone VM's interface joins or leaves the group that tells the cluster from the subnet's other hosts.
  if (!isScaleSet(after.pool)) return setting === "azure.subnet.existing" ? "in-place" : undefined;
  switch (setting) {
    case "azure.leaders":
      return differs((host) => azureSettings.of(host).leaders[host.number]) ? undefined : "nothing";
    case "image":
      return differs(offerOf) ? "replace" : undefined;
    case "zones":
      return before.settings.zones.every((zone) => after.settings.zones.includes(zone)) ? undefined : "replace";
    case "azure.evictionPolicy":
      return azureSettings.of(after).spot ? "replace" : "nothing";
    default:
      return effectsOnSets[setting];
  }
}

const implied: Implied = {
  "azure.resourceGroup.name": (cluster) => namesOf(cluster).group,
  "azure.network.name": (cluster) => namesOf(cluster).network,
  "azure.network.resourceGroup": (cluster) => namesOf(cluster).networkGroup,
  "azure.subnet.name": (cluster) => namesOf(cluster).subnet,
  "azure.acceleratedNetworking": (_, { settings }) => traitsOf(settings.size ?? "").acceleratedNetworking,
  "rootDisk.type": (_, host) => osDiskType(host),
  "disks.*.type": (_, __, disk) => dataDiskType(disk),
};

/** A live disk stays at its LUN, and only an adopted one may differ from the file. */
function refusals(before: Host, after: Host): string[] {
  if (isScaleSet(before.pool) !== isScaleSet(after.pool)) return [];
  return after.disks.flatMap((disk) => {
    const old = before.disks.find(({ id }) => id === disk.id);
    if (!old || disk.adoptedId !== undefined) return [];
    const [held, wanted] = [lunOf(before, old), lunOf(after, disk)];
    if (held === wanted) return [];
    const remedy = `Set disks.${disk.name}.azure.lun to ${held}, and give any new disk a free one.`;
    return [`The disk ${disk.name} of the pool ${after.pool.name} would move from LUN ${held} to ${wanted}. ${remedy}`];
  });
}

/** The provider stops a lone VM to grow a disk to 4 TiB or beyond, and an old size of VM for any growth. */
function growsLiveWithin({ pool, settings: { size = "" } }: Host, disk: Disk): string {
  const { sizeGiB } = disk.settings;
  if (isScaleSet(pool)) return "any";
  if (!traitsOf(size).premiumDisks && !/_v[4-9]/.test(size)) return `only_${sizeGiB}`;
  return sizeGiB < 4096 || /^(?:PremiumV2|UltraSSD)_/.test(dataDiskType(disk)) ? "small" : "large";
}

export const azure: Platform = {
  name: "azure",
  settings: azureSettings,
  diskSettings: azureDiskSettings,
  effectOf,
  implied,
  refusals,
  growsLiveWithin,
  settingsOnDisks: ["tags"],
  credentials: ["ARM_SUBSCRIPTION_ID", "ARM_TENANT_ID", "ARM_CLIENT_ID", "ARM_CLIENT_SECRET"],
  // Resource Manager allows a burst of 200 writes and 250 reads, and each operation makes a few of them.
  maxParallelism: 128,
  maxUserDataBytes: 65_535,
  hasPublicAddress: (host) => (isAdopted(host) ? undefined : wantsPublicAddress(host)),
  ownsFirewall: (host) => !isAdopted(host),
  isSet: isScaleSet,
  check: checkAzure,
};
