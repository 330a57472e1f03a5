import type { Construct } from "constructs";
import type { Cluster } from "../../model/cluster";
import { environmentTag } from "../../model/environment-tag";
import { BlockstorageVolumeV3 } from "../../providers/openstack/blockstorage-volume-v3";
import { NetworkingSecgroupV2 } from "../../providers/openstack/networking-secgroup-v2";

/**
 * Names are not unique in OpenStack, so groups and volumes say whose they are. Neutron's tags would not do: they are
 * set by a second call, which a killed deploy may never make.
 */
export function markOwnership(scope: Construct, { name }: Cluster): void {
  for (const resource of scope.node.findAll()) {
    if (resource instanceof NetworkingSecgroupV2) resource.description = `${environmentTag} ${name}`;
    if (resource instanceof BlockstorageVolumeV3) {
      resource.metadata = { ...resource.metadataInput, [environmentTag]: name };
    }
  }
}
