import type { RigContext } from "../../stand-in";
import type { Authority } from "./authority";
import type { Bind } from "./bind";
import type { Kubernetes } from "./kubernetes";

/** A stage of the installation that a test can hold back. */
export type Stage = "bootstrap" | "api" | "kubelet" | "controller" | "operators";

/** What the stand-in nodes and operators share. */
export interface World {
  readonly context: RigContext;
  readonly domain: string;
  readonly authority: Authority;
  readonly bind: Bind;
  readonly kubernetes: Kubernetes;
  /** The stages that do not happen for as long as they are listed. */
  readonly stalled: Set<Stage>;
  /** What the nodes have done, oldest first, such as "master1 powered on". */
  readonly events: string[];
}
