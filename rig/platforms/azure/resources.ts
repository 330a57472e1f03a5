import deepmerge from "deepmerge";
import type { ApiServer } from "../../api-server";
import { operationPath, page } from "./replies";
import type { Resource, Store } from "./store";

const groupRoute = "/subscriptions/:subscription/resourceGroups/:group";

/** The verbs that Azure Resource Manager offers for every resource. `beforeRead` may make what is asked for. */
export function serveResources(api: ApiServer, store: Store, beforeRead: () => void): void {
  for (const route of [groupRoute, `${groupRoute}/providers/*`]) {
    api.route("GET", route, ({ path }) => {
      if (!store.find(path)) beforeRead();
      return { body: store.get(path) };
    });
    api.route("PUT", route, (request) => ({ body: store.save(request.path, request.json<Resource>()) }));
    api.route("PATCH", route, (request) => {
      const change = request.json<Partial<Resource>>();
      const merged = deepmerge<Resource>(store.get(request.path), change, {
        arrayMerge: (_, replacement) => replacement,
        customMerge: (key) => (["tags", "imageReference"].includes(key) ? (_, replacement) => replacement : undefined),
      });
      return { body: store.save(request.path, merged) };
    });
    api.route("DELETE", route, ({ path }) => {
      if (!store.find(path)) return { status: 204 };
      store.delete(path);
      return { status: 200 };
    });
  }
  api.route("GET", `${groupRoute}/resources`, (request) =>
    page(api, request, store.inside(request.path.replace(/\/resources$/, ""))),
  );
  api.route("GET", "/subscriptions/:subscription/resources", (request) => {
    const [, name, type] =
      /^name eq '(.+)' and resourceType eq '.+\/(\w+)'$/.exec(request.query.get("$filter") ?? "") ?? [];
    return page(
      api,
      request,
      store.all(type).filter((each) => each.name.toLowerCase() === name?.toLowerCase()),
    );
  });
  api.route("GET", operationPath, () => ({ body: { status: "Succeeded" } }));
}
