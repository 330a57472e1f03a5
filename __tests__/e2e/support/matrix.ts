import { base as aws } from "../aws/base";
import { setBase as azure } from "../azure/base";
import { base as linode } from "../linode/base";
import { base as openstack } from "../openstack/base";
import { base as vsphere } from "../vsphere/base";

/** The least that a file needs on each platform. */
export const bases = [openstack, aws, linode, azure, vsphere];

/** The profiles that run anywhere, each with its default pools. */
export const profiles = ["ansible", "kubernetes", "nomad", "openshift3", "muchos"];

export function cell(base: object, profile: string) {
  return { ...base, profile, ...(profile === "ansible" && { pools: { web: { count: 2 } } }) };
}
