import type { Platform } from "../platform";
import { linode } from "./linode";
import { openstack } from "./openstack";
import { vsphere } from "./vsphere";

export const platforms: readonly Platform[] = [
  // One line each.
  openstack,
  linode,
  vsphere,
];
