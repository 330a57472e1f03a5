import * as v from "valibot";
import { ApiError, type ApiServer } from "../../api-server";
import { projectId } from "./cloud";
import { bodyOf, token } from "./requests";

export const credential = { id: "stand-in-credential", secret: "stand-in-secret" };

/** Where the catalog says that each service is. */
export const endpoints = {
  compute: "/compute/v2.1",
  network: "/network",
  volumev3: `/volume/v3/${projectId}`,
  image: "/image",
};

const login = v.object({
  identity: v.object({ application_credential: v.object({ id: v.string(), secret: v.string() }) }),
});

/** `onLogin` runs each time a provider starts, and returns the regions to list. */
export function serveKeystone(api: ApiServer, onLogin: () => readonly string[]): void {
  api.route("POST", "/identity/v3/auth/tokens", (request) => {
    const { id, secret } = bodyOf(request, "auth", login).identity.application_credential;
    if (id !== credential.id || secret !== credential.secret)
      throw new ApiError(401, "The request you have made requires authentication.");
    const regions = onLogin();
    const catalog = Object.entries(endpoints).map(([type, path]) => ({
      type,
      name: type,
      endpoints: regions.map((region) => ({ interface: "public", region, region_id: region, url: api.url + path })),
    }));
    return {
      status: 201,
      headers: { "x-subject-token": token },
      body: { token: { expires_at: "2999-01-01T00:00:00.000000Z", project: { id: projectId, name: "rig" }, catalog } },
    };
  });

  // These two endpoints carry no version in their path, so the client asks.
  for (const path of [endpoints.network, endpoints.image]) {
    api.route("GET", path, () => ({ body: { versions: [{ id: "v2.0", status: "CURRENT" }] } }));
  }
}
