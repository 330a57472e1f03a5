// The variables with which a person chooses how the rig plays machines.
import type { HostKind } from "./hosts/host";

export function chosenHostKind(): HostKind | undefined {
  const kind = process.env.MUSTER_RIG_HOSTS || undefined;
  if (kind === undefined || kind === "light" || kind === "real") return kind;
  throw new Error(`MUSTER_RIG_HOSTS is "${kind}". Write real or light.`);
}

export function chosenBootSeconds(): number | undefined {
  const seconds = process.env.MUSTER_RIG_BOOT_SECONDS;
  if (!seconds) return undefined;
  if (/^\d+(\.\d+)?$/.test(seconds)) return Number(seconds);
  throw new Error(`MUSTER_RIG_BOOT_SECONDS is "${seconds}". Write a number of seconds, such as 30.`);
}
