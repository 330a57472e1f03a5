import { randomUUID } from "node:crypto";
import type { Cloud, Image } from "./cloud";
import { noContent, type Route } from "./requests";

export function publishImage(cloud: Cloud, name: string, id: string = randomUUID()): Image {
  // Glance counts in whole seconds, and a later upload must sort as the newer one.
  const latest = Math.max(Date.UTC(2026, 0), ...cloud.images.all().map((image) => Date.parse(image.created_at)));
  const created_at = new Date(latest + 1000).toISOString().replace(".000", "");
  return cloud.images.add({ id, name, status: "active", created_at, min_disk: 10, preexisting: true });
}

export function serveGlance(route: Route, cloud: Cloud): void {
  route("GET", "/images", ({ query }) => {
    const oldestFirst = cloud.images.matching(query, ["sort"]);
    const newestFirst = (query.get("sort") ?? "created_at:desc").startsWith("created_at:desc");
    return { body: { images: newestFirst ? oldestFirst.reverse() : oldestFirst } };
  });
  route("GET", "/images/:id", (request) => ({ body: cloud.images.get(request.param("id")) }));
  route("DELETE", "/images/:id", (request) => {
    cloud.images.delete(request.param("id"));
    return noContent;
  });
}
