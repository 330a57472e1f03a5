import { randomUUID } from "node:crypto";
import { isUuid } from "../../../model/values";
import type { Cloud } from "./cloud";
import { publishImage } from "./glance";
import { addNetwork, createSecurityGroup } from "./neutron";

const standardFlavors = ["m1.tiny", "m1.small", "m1.medium", "m1.large", "m1.xlarge"];

/** The texts under any key of this name, at any depth, outermost first. */
export function valuesOf(settings: unknown, key: string): string[] {
  if (typeof settings !== "object" || settings === null) return [];
  const own = [(settings as Record<string, unknown>)[key]].flat().filter((value) => typeof value === "string");
  return [...own, ...Object.values(settings).flatMap((child) => valuesOf(child, key))];
}

/** A file may name a thing or give its id. */
function idFor(nameOrId: string): string {
  return isUuid(nameOrId) ? nameOrId : randomUUID();
}

/** Plays the cloud's operator: what the user's file expects to find is there. */
export class Catalog {
  readonly regions = ["RegionOne"];
  private readonly stocked = new Set<string>();

  constructor(private readonly cloud: Cloud) {}

  stock(settings: unknown): void {
    const { cloud } = this;
    const once = (kind: string, names: readonly string[], make: (name: string) => unknown): void => {
      for (const name of names) {
        // Never twice, so that an image which a test withdraws stays withdrawn.
        if (!this.stocked.has(`${kind} ${name}`)) make(name);
        this.stocked.add(`${kind} ${name}`);
      }
    };
    const named = (key: string): string[] => valuesOf(settings, key);

    once("image", named("image"), (name) => publishImage(cloud, name, idFor(name)));
    once("flavor", [...standardFlavors, ...named("size")], (name) =>
      cloud.flavors.add({ id: randomUUID(), name, preexisting: true }),
    );
    once("network", named("floatingIpPool"), (name) => addNetwork(cloud, idFor(name), name, true));
    once("network", named("network"), (name) => addNetwork(cloud, idFor(name), name, false));
    once("group", ["default", ...named("securityGroups")], (name) =>
      createSecurityGroup(cloud, { name, preexisting: true }),
    );
    once("region", named("region"), (name) => this.regions.push(name));
    once("zone", named("zones"), (name) => cloud.zones.add(name));
  }
}
