import * as v from "valibot";
import type { Cluster } from "./cluster";
import type { Report } from "./report";
import { group, setting, topOnly, type Schema } from "./setting";
import { dnsName, matching, text } from "./values";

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
  workspace: backendSetting(text, "`cloud`: the workspace. Without it, the environment's name."),
  hostname: backendSetting(matching(/^[\w.-]+(?::\d+)?$/, "a host name"), "`cloud`: the server, if not HashiCorp's."),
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
  cloud: { required: ["organization"], optional: ["project", "workspace", "hostname"] },
  s3: { required: ["bucket", "region"], optional: ["key"] },
  azurerm: { required: ["storageAccount", "container"], optional: ["resourceGroup", "key"] },
  http: { required: ["address"], optional: ["lockAddress"] },
};

export function checkBackend(cluster: Cluster, report: Report): void {
  const { type, ...given } = cluster.settings.backend;
  const { required, optional } = keysByType[type];
  for (const key of required.filter((name) => given[name] === undefined)) {
    report.error(cluster, `backend.${key}`, `is missing. The ${type} backend needs it.`);
  }
  for (const key of Object.keys(given) as BackendKey[]) {
    if (required.includes(key) || optional.includes(key)) continue;
    report.error(cluster, `backend.${key}`, `does not apply to the ${type} backend. Remove it, or set backend.type.`);
  }
}
