import { TerraformStack } from "cdktf";
import type { Construct } from "constructs";
import { ClusterResources } from "../constructs/cluster";
import type { Cluster } from "../model/cluster";
import { projectFolder as defaultProjectFolder } from "../model/project";
import { addBackend } from "./backend";
import { folderOf, fromStackFolder } from "./paths";
import { makePrivateFolder } from "./private-files";
import { addProviders } from "./providers";

export interface ClusterStackProps {
  /** The folder that holds `out/` and `state/`. Without it, the one that holds the environments' folder. */
  readonly projectFolder?: string;
}

/** One cluster with its providers and backend. The stack takes the cluster's name. */
export class ClusterStack extends TerraformStack {
  readonly resources: ClusterResources;

  constructor(scope: Construct, cluster: Cluster, { projectFolder = defaultProjectFolder() }: ClusterStackProps = {}) {
    super(scope, cluster.name);
    // cdktf saves each plan here, and Terraform a state that it could not store.
    makePrivateFolder(folderOf(this));
    addProviders(this, cluster);
    addBackend(this, cluster, projectFolder);
    // A remote worker never keeps a file, so it would make each one again on every run.
    const isRemote = cluster.settings.backend.type === "cloud";
    const filesFolder = isRemote ? undefined : fromStackFolder(this, projectFolder, `out/${cluster.name}`);
    this.resources = new ClusterResources(this, "cluster", { cluster, filesFolder });
  }
}
