import type { Loaded } from "./load";
import type { Fault } from "./report";

/** Refuses every file that claims what another does too. Two versions of one environment may, having one name. */
export function refuseSharedClaims(environments: readonly Loaded[]): Loaded[] {
  const claimants = new Map<string, Loaded[]>();
  for (const loaded of environments) {
    for (const { key } of loaded.claims) claimants.set(key, [...(claimants.get(key) ?? []), loaded]);
  }
  return environments.map((loaded) => {
    const faults = loaded.claims.flatMap(({ key, whenShared, ...place }): Fault[] => {
      const twin = claimants.get(key)?.find(({ name }) => name !== loaded.name);
      return twin ? [{ ...place, severity: "error", message: `${twin.file} ${whenShared}` }] : [];
    });
    return faults.length === 0 ? loaded : { ...loaded, cluster: undefined, faults: [...faults, ...loaded.faults] };
  });
}
