import { isDeepStrictEqual } from "node:util";
import type { Cluster, Disk, Host } from "../cluster";
import { valueAt } from "../layers";
import type { Implied, Platform, SettingChange } from "../platform";
import { settingsSchema, type Settings } from "../schema";
import { listSettings, type Effect } from "../setting";
import { stepsOf } from "../steps";

/** A setting whose value differs between two versions of a host. */
export interface Cause {
  /** As the user would write it: `disks.data.sizeGiB`. */
  readonly setting: string;
  /** The data disk that it acts on, if any. A mount is the host's business. */
  readonly disk: string | undefined;
  readonly effect: Effect;
}

interface Difference extends Cause {
  readonly declared: string;
}

/** These decide which hosts and disks there are, which is compared directly. */
const structural = ["platform", "count", "retired", "disks.*"];
/** These reach a live host only by way of readiness. */
const carriedByReadiness = ["ssh.publicKeys", "rerunSteps", "disks.*.mount"];

const impliedEverywhere: Implied = {
  name: (_, host) => host.name,
};

/** Only for a disk's setting, which is compared only where both versions have that disk. */
function diskNamed({ disks }: Host, name: string | undefined): Disk {
  return disks.find((disk) => disk.name === name) as Disk;
}

/** The value that a setting comes to for a host, whether the file spells it out or not. */
function effectiveValue(cluster: Cluster, host: Host, { declared, setting, disk }: Difference): unknown {
  // A list of roles and a mapping can say the same.
  if (declared === "roles") return host.roles.toSorted();
  const implied =
    cluster.platform.implied?.[declared] ?? cluster.profile.implied?.[declared] ?? impliedEverywhere[declared];
  return valueAt(host.settings, setting.split(".")) ?? implied?.(cluster, host, diskNamed(host, disk));
}

export function declaredEffect(platform: Platform, setting: string, common: Effect): Effect {
  return platform.effects?.[setting] ?? common;
}

function effectOn(cluster: Cluster, change: SettingChange, declared: Effect, disk: string | undefined): Effect {
  const { setting, before, after } = change;
  const rangeOf = (host: Host): string | undefined => cluster.platform.growsLiveWithin?.(host, diskNamed(host, disk));
  if (setting === "disks.*.sizeGiB" && rangeOf(before) !== rangeOf(after)) return "restart";
  if (carriedByReadiness.includes(setting) && !after.settings.readiness) return "nothing";
  if (setting === "rerunSteps" && after.settings.rerunSteps > before.settings.rerunSteps) {
    return stepsOf(cluster, after).some(({ reboot }) => reboot) ? "restart" : declared;
  }
  return cluster.profile.effectOf?.(change) ?? cluster.platform.effectOf?.(change) ?? declared;
}

/** Compares hosts of two versions of a cluster that share a platform. */
export function settingsComparer(before: Cluster, after: Cluster): (before: Host, after: Host) => Cause[] {
  const isSameProfile = before.profile === after.profile;
  const settings = listSettings(settingsSchema([after.platform], isSameProfile ? [after.profile] : []))
    .filter(({ path }) => !structural.includes(path))
    .map(({ path, declaration }) => {
      if (!declaration) throw new Error(`The setting ${path} declares no effect.`);
      return {
        declared: path,
        keys: path.split("."),
        effect: declaredEffect(after.platform, path, declaration.effect),
      };
    });

  const differences = (old: Host, now: Host): Difference[] => {
    const kept = now.disks.map(({ name }) => name).filter((name) => old.disks.some((disk) => disk.name === name));
    return settings.flatMap(({ declared, keys, effect }) =>
      (keys[0] === "disks" ? kept : [undefined]).flatMap((disk) => {
        const path = disk === undefined ? keys : keys.with(1, disk);
        const isSame = isDeepStrictEqual(valueAt(old.settings, path), valueAt(now.settings, path));
        return isSame ? [] : [{ declared, setting: path.join("."), disk, effect }];
      }),
    );
  };

  // Most hosts share their pool's settings, so each pair of settings is compared once.
  const known = new Map<Settings, { old: Settings; found: Difference[] }>();
  return (old, now) => {
    const earlier = known.get(now.settings);
    const found = earlier?.old === old.settings ? earlier.found : differences(old, now);
    known.set(now.settings, { old: old.settings, found });
    // Another profile may name the same host differently.
    const isRenamed = !isSameProfile && old.name !== now.name;
    const isReal = (difference: Difference): boolean =>
      !isDeepStrictEqual(effectiveValue(before, old, difference), effectiveValue(after, now, difference));
    return found.filter(isReal).map(({ declared, setting, disk, effect }) => {
      const acting =
        declared === "profile" && isRenamed ? settings.find((each) => each.declared === "name") : undefined;
      const change = { setting: acting?.declared ?? declared, before: old, after: now };
      return {
        setting,
        disk: carriedByReadiness.includes(declared) ? undefined : disk,
        effect: effectOn(after, change, acting?.effect ?? effect, disk),
      };
    });
  };
}
