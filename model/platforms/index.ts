import type { Platform } from "../platform";
import { linode } from "./linode";
import { aws } from "./aws";
import { azure } from "./azure";
import { openstack } from "./openstack";
import { vsphere } from "./vsphere";

export const platforms: readonly Platform[] = [openstack, linode, azure, vsphere, aws];
