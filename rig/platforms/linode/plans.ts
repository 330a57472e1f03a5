import type { ApiServer } from "../../api-server";
import { found, pageOf, refuseIf } from "./protocol";

export interface Plan {
  readonly id: string;
  readonly vcpus: number;
  /** In MiB, like `disk`. */
  readonly memory: number;
  readonly disk: number;
}

function plan(id: string, vcpus: number, memoryGiB: number, diskGiB: number): Plan {
  return { id, vcpus, memory: memoryGiB * 1024, disk: diskGiB * 1024 };
}

const plans = [
  plan("g6-nanode-1", 1, 1, 25),
  plan("g6-standard-1", 1, 2, 50),
  plan("g6-standard-2", 2, 4, 80),
  plan("g6-standard-4", 4, 8, 160),
  plan("g6-standard-6", 6, 16, 320),
  plan("g6-standard-8", 8, 32, 640),
  plan("g6-dedicated-2", 2, 4, 80),
  plan("g6-dedicated-4", 4, 8, 160),
  plan("g6-dedicated-8", 8, 16, 320),
  plan("g6-dedicated-16", 16, 32, 640),
  plan("g6-dedicated-32", 32, 64, 1280),
];

export function planOf(id: string): Plan {
  const match = plans.find((candidate) => candidate.id === id);
  refuseIf(!match, `The stand-in knows only these plans: ${plans.map((known) => known.id).join(", ")}`, "type");
  return found(match);
}

export function routePlans(api: ApiServer): void {
  api.route("GET", "/v4/linode/types", (request) => pageOf(request, plans, plans.length));
  api.route("GET", "/v4/linode/types/:id", (request) => ({ body: planOf(request.param("id")) }));
}
