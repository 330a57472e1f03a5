import type { Construct } from "constructs";
import { addressOf, pin } from "./elements";
import { TerraformData } from "./terraform-data";
import { interpolate } from "./text";

/** Under `ignore_changes`, this stays the time of the plan that first wrote it. */
export const planTime = interpolate("plantimestamp()");

/** A bare expression for whether such a time is that of the present plan. */
export function isNow(time: string): string {
  return `(${time} == plantimestamp())`;
}

/**
 * Records a list of names once `after` exists, and returns a bare expression for how many of the last deploy's names
 * the list now lacks: its length then, less the names that it already had.
 *
 * A plan sees nothing of what has left the configuration. It can read an old value only at a path that it ignores,
 * and can write one only at a path that it does not. So a list leaves its length at a path for each shorter list.
 */
export function countDepartures(
  scope: Construct,
  id: string,
  names: readonly string[],
  after: readonly string[],
): string {
  const { length } = names;
  const places = names.map((_, index) => `place_${index + 1}`);
  const stamped = (keys: readonly string[]): object => Object.fromEntries(keys.map((key) => [key, planTime]));
  const own = `shrunk_to_${length}`;
  const input = {
    names: stamped(names),
    places: stamped(places),
    ...Object.fromEntries(names.map((_, shorter) => [`shrunk_to_${shorter}`, { from: length }])),
    [own]: { from: 0, at: planTime },
  };
  const ignoreChanges = [
    ...names.map((name) => `input.names.${name}`),
    ...places.map((place) => `input.places.${place}`),
    `input.${own}.from`,
    `input.${own}.at`,
  ];
  const record = pin(new TerraformData(scope, id, { input, lifecycle: { ignoreChanges } }));
  record.dependsOn = after.length > 0 ? [...after] : undefined;

  const held = `${addressOf(record)}.input`;
  const older = (group: string): string => `length([for time in ${held}.${group} : time if !${isNow("time")}])`;
  const shrunkFrom = `${isNow(`${held}.${own}.at`)} ? ${held}.${own}.from : 0`;
  return `(max(${shrunkFrom}, ${older("places")}) - ${older("names")})`;
}
