import { DataVsphereComputeCluster } from "@cdktf/provider-vsphere/lib/data-vsphere-compute-cluster";
import { DataVsphereDatacenter } from "@cdktf/provider-vsphere/lib/data-vsphere-datacenter";
import { DataVsphereDatastore } from "@cdktf/provider-vsphere/lib/data-vsphere-datastore";
import { DataVsphereHost } from "@cdktf/provider-vsphere/lib/data-vsphere-host";
import { DataVsphereNetwork } from "@cdktf/provider-vsphere/lib/data-vsphere-network";
import { DataVsphereResourcePool } from "@cdktf/provider-vsphere/lib/data-vsphere-resource-pool";
import { Folder } from "@cdktf/provider-vsphere/lib/folder";
import type { TerraformDataSource } from "cdktf";
import { Construct } from "constructs";
import type { Cluster, Host } from "../../model/cluster";
import { folderPath, vsphereSettings } from "../../model/platforms/vsphere";
import { exactly, storedNetwork, storedPath } from "../../model/platforms/vsphere/names";
import { addressOf, forget, once, pin } from "../elements";
import { interpolate, literal } from "../text";

type NamedLookUp = new (
  scope: Construct,
  id: string,
  config: { name: string; datacenterId: string },
) => TerraformDataSource;

/** The parts of vCenter's inventory that the file names, each looked up once. Its methods return attribute values. */
export class Inventory extends Construct {
  readonly datacenter: string;
  readonly datacenterId: string;
  readonly folder: string;
  readonly clusterId = this.lookUp("cluster", DataVsphereComputeCluster);
  readonly datastoreId = this.lookUp("datastore", DataVsphereDatastore);
  readonly esxiHostId = this.lookUp("esxi_host", DataVsphereHost);
  readonly networkId = this.lookUp("network", DataVsphereNetwork, storedNetwork);
  private readonly poolId = this.lookUp("resource_pool", DataVsphereResourcePool);

  constructor(scope: Construct, id: string, cluster: Cluster) {
    super(scope, id);
    const { datacenter, existingFolder } = vsphereSettings.of(cluster);
    this.datacenter = datacenter;
    this.datacenterId = pin(
      new DataVsphereDatacenter(this, "datacenter", { name: literal(exactly(storedPath(datacenter))) }),
    ).id;
    const path = literal(folderPath(cluster));
    if (existingFolder) forget(this, "folder", [`${Folder.tfResourceType}.machines`]);
    this.folder = existingFolder
      ? path
      : pin(new Folder(this, "machines", { path, type: "vm", datacenterId: this.datacenterId })).path;
  }

  resourcePoolId(host: Host): string {
    const { cluster, resourcePool } = vsphereSettings.of(host);
    // vSphere gives every cluster's root pool this name.
    return this.poolId(`${cluster}/Resources${resourcePool === undefined ? "" : `/${resourcePool}`}`);
  }

  private lookUp(kind: string, LookUp: NamedLookUp, stored = storedPath): (name: string) => string {
    return once((name, index) => {
      const found = new LookUp(this, `${kind}${index + 1}`, {
        name: literal(exactly(stored(name))),
        datacenterId: this.datacenterId,
      });
      return interpolate(`${addressOf(pin(found))}.id`);
    });
  }
}
