import type { Platform } from "../platform";
import { openstack } from "./openstack";

export const platforms: readonly Platform[] = [
  // One line each.
  openstack,
];
