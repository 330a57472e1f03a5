/** Settings as one level of a file, or one source of defaults, gives them. */
export type Layer = Readonly<Record<string, unknown>>;

export function isLayer(value: unknown): value is Layer {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);
}

/** Merges mappings deeply. `combine` settles every other clash; by default the later value wins. */
export function mergeLayers(
  layers: readonly (Layer | undefined)[],
  combine: (earlier: unknown, later: unknown) => unknown = (_, later) => later,
): Layer {
  const merged = new Map<string, unknown>();
  for (const layer of layers) {
    for (const [key, later] of Object.entries(layer ?? {})) {
      if (later === undefined) continue;
      const earlier = merged.get(key);
      merged.set(
        key,
        isLayer(earlier) && isLayer(later) ? mergeLayers([earlier, later], combine) : combine(earlier, later),
      );
    }
  }
  return Object.fromEntries(merged);
}

export function valueAt(root: unknown, path: readonly (string | number)[]): unknown {
  return path.reduce<unknown>(
    (value, key) =>
      typeof value === "object" && value !== null && Object.hasOwn(value, key) ? (value as Layer)[key] : undefined,
    root,
  );
}
