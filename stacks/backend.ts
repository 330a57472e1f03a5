import {
  AzurermBackend,
  CloudBackend,
  HttpBackend,
  LocalBackend,
  NamedCloudWorkspace,
  S3Backend,
  type TerraformStack,
} from "cdktf";
import type { Cluster } from "../model/cluster";
import { fromStackFolder } from "./paths";

/** Terraform evaluates nothing in a backend's block, so its texts need no escape. */
export function addBackend(stack: TerraformStack, cluster: Cluster, projectFolder: string): void {
  const { backend } = cluster.settings;
  const { organization = "", bucket = "", storageAccount = "", container = "", address = "" } = backend;
  const { key = `muster/${cluster.name}.tfstate`, workspace = cluster.name, lockAddress = address } = backend;
  switch (backend.type) {
    case "local":
      new LocalBackend(stack, { path: fromStackFolder(stack, projectFolder, `state/${cluster.name}.tfstate`) });
      return;
    case "cloud":
      new CloudBackend(stack, {
        organization,
        hostname: backend.hostname,
        workspaces: new NamedCloudWorkspace(workspace, backend.project),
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
