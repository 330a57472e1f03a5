import { startStandIn as aws } from "./platforms/aws";
import { startStandIn as azure } from "./platforms/azure";
import { startStandIn as linode } from "./platforms/linode";
import { startStandIn as openstack } from "./platforms/openstack";
import { startStandIn as vsphere } from "./platforms/vsphere";
import { startServices as openshift4 } from "./profiles/openshift4";
import type { StartServices, StartStandIn } from "./stand-in";

/** Each platform's stand-in. */
export const standIns: Readonly<Record<string, StartStandIn>> = {
  openstack,
  aws,
  linode,
  azure,
  vsphere,
};

/** The profiles that need services besides their platform. */
export const profileServices: Readonly<Record<string, StartServices>> = {
  openshift4,
};
