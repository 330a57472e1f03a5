import * as v from "valibot";
import type { Cluster } from "./cluster";
import type { Report } from "./report";
import { group, setting, topOnly, type Schema } from "./setting";
import { dnsName, flag, matching, text } from "./values";

function backendSetting<S extends Schema>(schema: S, description: string): v.OptionalSchema<S, undefined> {
  return setting(topOnly, "nothing", v.optional(schema), description);
}

const url = matching(/^https?:\/\/[^\s@/]+(?:\/\S*)?$/, "an http or https URL with no user name or password in it");

/** No credential is a setting: each backend reads its own from the process's environment. */
export const backendSchema = group({
  type: setting(
    topOnly,
    "nothing",
    v.optional(v.picklist(["local", "cloud", "s3", "azurerm", "http"]), "local"),
    "Where Terraform keeps the state. Move the state before you deploy a change of backend.",
  ),
  organization: backendSetting(text, "`cloud`: the organization."),
  project: backendSetting(text, "`cloud`: the project of a new workspace. Without it, the default project."),
  workspace: backendSetting(
    matching(/^[\w-]{1,90}$/, "up to 90 letters, digits, - and _"),
    "`cloud`: the workspace. Without it, the environment's name.",
  ),
  hostname: backendSetting(matching(/^[\w.-]+(?::\d+)?$/, "a host name"), "`cloud`: the server, if not HashiCorp's."),
  ownWorkers: backendSetting(
    flag,
    "`cloud`: runs happen on your own agents or server, or locally, so `check` assumes that they can reach the hosts.",
  ),
  bucket: backendSetting(dnsName, "`s3`: the bucket."),
  region: backendSetting(text, "`s3`: the bucket's region."),
  key: backendSetting(text, "`s3`, `azurerm`: the state's name. Without it, `muster/<environment>.tfstate`."),
  resourceGroup: backendSetting(text, "`azurerm`: the storage account's resource group."),
  storageAccount: backendSetting(text, "`azurerm`: the storage account."),
  container: backendSetting(text, "`azurerm`: the blob container."),
  address: backendSetting(url, "`http`: the state's URL."),
  lockAddress: backendSetting(url, "`http`: the URL that locks and unlocks. Without it, `address`."),
});

export type Backend = v.InferOutput<typeof backendSchema>;
type BackendKey = Exclude<keyof Backend, "type">;

const keysByType: Record<Backend["type"], { required: BackendKey[]; optional: BackendKey[] }> = {
  local: { required: [], optional: [] },
  cloud: { required: ["organization"], optional: ["project", "workspace", "hostname", "ownWorkers"] },
  s3: { required: ["bucket", "region"], optional: ["key"] },
  azurerm: { required: ["storageAccount", "container"], optional: ["resourceGroup", "key"] },
  http: { required: ["address"], optional: ["lockAddress"] },
};

/** The backend's settings, with the defaults that follow from the environment's name. */
export function backendOf({ name, settings: { backend } }: Cluster): Backend & { key: string; workspace: string } {
  const { key = `muster/${name}.tfstate`, workspace = name, lockAddress = backend.address } = backend;
  return { ...backend, key, workspace, lockAddress };
}

/** Where the state is, in words. Two clusters share a state exactly when these are equal. */
export function stateLocation(cluster: Cluster): string {
  const { type, hostname = "app.terraform.io", ...backend } = backendOf(cluster);
  return {
    local: `state/${cluster.name}.tfstate`,
    cloud: `${hostname}/${backend.organization}/${backend.workspace}`,
    s3: `s3://${backend.bucket}/${backend.key}`,
    azurerm: `${backend.storageAccount}/${backend.container}/${backend.key}`,
    http: `${backend.address}`,
  }[type];
}

export function checkBackend(cluster: Cluster, report: Report): void {
  const { type, ...given } = cluster.settings.backend;
  const { required, optional } = keysByType[type];
  // A copied file may keep its source's workspace or key, and a deploy of either would then delete the other's hosts.
  const location = stateLocation(cluster);
  const whenShared = `also keeps its state in ${location}. Give each its own workspace, key or address.`;
  if (required.every((name) => given[name] !== undefined))
    report.claim(cluster, "backend", `state ${location}`, whenShared);
  for (const key of required.filter((name) => given[name] === undefined)) {
    report.error(cluster, `backend.${key}`, `is missing. The ${type} backend needs it.`);
  }
  for (const key of Object.keys(given) as BackendKey[]) {
    if (required.includes(key) || optional.includes(key)) continue;
    report.error(cluster, `backend.${key}`, `does not apply to the ${type} backend. Remove it, or set backend.type.`);
  }
}
