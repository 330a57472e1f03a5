import type { ApiServer } from "../../api-server";
import { subscriptionId } from "./store";

const tenantId = "00000000-0000-4000-8000-000000007e4a";
const clientId = "00000000-0000-4000-8000-00000000c11e";

/** Serves the list of endpoints and a token, and returns the variables that lead the provider to them. */
export function serveSignIn(api: ApiServer): Record<string, string> {
  api.route("GET", "/metadata/endpoints", () => ({
    body: {
      name: "StandIn",
      resourceManager: api.url,
      microsoftGraphResourceId: api.url,
      authentication: { loginEndpoint: api.url, audiences: [api.url], identityProvider: "AAD", tenant: "common" },
      suffixes: { keyVaultDns: "vault.invalid", storage: "storage.invalid" },
    },
  }));

  const claims = { oid: clientId, appid: clientId, tid: tenantId };
  const token = [{ alg: "none" }, claims, {}].map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"));
  api.route("POST", `/${tenantId}/oauth2/v2.0/token`, () => ({
    body: { access_token: token.join("."), token_type: "Bearer", expires_in: 86400 },
  }));

  return {
    ARM_METADATA_HOSTNAME: `127.0.0.1:${api.port}`,
    ARM_SUBSCRIPTION_ID: subscriptionId,
    ARM_TENANT_ID: tenantId,
    ARM_CLIENT_ID: clientId,
    ARM_CLIENT_SECRET: "stand-in",
    ARM_USE_MSI: "false",
    ARM_USE_CLI: "false",
    ARM_RESOURCE_PROVIDER_REGISTRATIONS: "none",
    ARM_PROVIDER_ENHANCED_VALIDATION: "false",
    GO_AZURE_SDK_SKIP_POLLING_DELAY: "true",
  };
}
