import type { Layer } from "../model/layers";

/** A profile's default root disk. A Linode's fills its plan, which a fixed size would overflow or waste. */
export function defaultRootDisk(file: Layer, sizeGiB: number): Layer {
  return file.platform === "linode" ? {} : { sizeGiB };
}
