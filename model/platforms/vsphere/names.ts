/** vCenter stores `%` and `\` in a name as %25 and %5c, and `/` as %2f. What is written that way already stays. */
export function storedPath(path: string): string {
  return path.replace(/%(?!25|2f|5c)/g, "%25").replaceAll("\\", "%5c");
}

/** A port group is often named after its range, so its slashes are its own unless it starts as a path does. */
export function storedNetwork(network: string): string {
  return /^\.?\//.test(network) ? storedPath(network) : storedPath(network).replaceAll("/", "%2f");
}

/** The provider takes every name for a pattern. This one matches only the given name. */
export function exactly(stored: string): string {
  return stored.replace(/[[\]*?]/g, "\\$&");
}
