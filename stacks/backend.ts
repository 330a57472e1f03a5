import { join } from "node:path";
import { AzurermBackend, HttpBackend, LocalBackend, S3Backend, TerraformBackend } from "cdktf";
import { DataTerraformRemoteState, type TerraformRemoteState, type TerraformStack } from "cdktf";
import type { Construct } from "constructs";
import { backendOf, stateLocation } from "../model/backend";
import type { Cluster } from "../model/cluster";
import { fromStackFolder } from "./paths";
import { makePrivateState } from "./private-files";

interface CloudWorkspace {
  readonly organization: string;
  readonly hostname: string | undefined;
  readonly workspaces: { readonly name: string; readonly project: string | undefined };
}

/** cdktf's own `CloudBackend` runs Terraform during synth to ask its version, and synth must need only Node. */
class CloudBlock extends TerraformBackend {
  constructor(
    scope: Construct,
    private readonly workspace: CloudWorkspace,
  ) {
    super(scope, "backend", "cloud");
  }

  override toTerraform(): object {
    return { terraform: { cloud: this.workspace } };
  }

  getRemoteStateDataSource(scope: Construct, name: string): TerraformRemoteState {
    return new DataTerraformRemoteState(scope, name, {
      ...this.workspace,
      workspaces: { name: this.workspace.workspaces.name },
    });
  }
}

/** Terraform evaluates nothing in a backend's block, so its texts need no escape. */
export function addBackend(stack: TerraformStack, cluster: Cluster, projectFolder: string): void {
  const { type, key, lockAddress, ...backend } = backendOf(cluster);
  const { organization = "", bucket = "", storageAccount = "", container = "", address = "" } = backend;
  switch (type) {
    case "local":
      makePrivateState(join(projectFolder, stateLocation(cluster)));
      new LocalBackend(stack, { path: fromStackFolder(stack, projectFolder, stateLocation(cluster)) });
      return;
    case "cloud":
      new CloudBlock(stack, {
        organization,
        hostname: backend.hostname,
        workspaces: { name: backend.workspace, project: backend.project },
      });
      return;
    case "s3":
      new S3Backend(stack, { bucket, key, region: backend.region, encrypt: true }).addOverride("use_lockfile", true);
      return;
    case "azurerm":
      new AzurermBackend(stack, {
        resourceGroupName: backend.resourceGroup,
        storageAccountName: storageAccount,
        containerName: container,
        key,
      });
      return;
    case "http":
      new HttpBackend(stack, { address, lockAddress, unlockAddress: lockAddress });
  }
}
