import type { PlatformRecovery } from "../finder";
import { aws } from "./aws";
import { azure } from "./azure";
import { linode } from "./linode";
import { openstack } from "./openstack";

export const recoveries: Readonly<Record<string, PlatformRecovery>> = { openstack, aws, linode, azure };
