// What the profile adds to a file's pools before they are expanded.
import { valueAt, type Layer } from "../../model/layers";
import type { Overrides, Unresolved } from "../../model/profile";
import { nodeKinds, type NodeRole } from "./nodes";

const standardPools: Readonly<Record<string, { role: NodeRole; count: number }>> = {
  bootstrap: { role: "bootstrap", count: 1 },
  master: { role: "control-plane", count: 3 },
  worker: { role: "compute", count: 2 },
};

function poolsOf(file: Layer): [name: string, written: Layer, role: NodeRole][] {
  return Object.keys(file.pools ?? standardPools).map((name) => {
    const written = (valueAt(file, ["pools", name]) ?? {}) as Layer;
    const [named = ""] = Array.isArray(written.roles) ? (written.roles as string[]) : Object.keys(written.roles ?? {});
    const role = Object.hasOwn(nodeKinds, named) ? (named as NodeRole) : (standardPools[name]?.role ?? "compute");
    return [name, written, role];
  });
}

export function defaults({ file }: Unresolved): Layer {
  const pools = poolsOf(file).map(([name, , role]) => {
    const { cores, memoryMiB } = nodeKinds[role];
    const antiAffinity = role === "control-plane";
    // Ballooning starves etcd and the kubelet.
    const vsphere = { cores, memoryMiB, memoryReservationMiB: memoryMiB, antiAffinity };
    return [name, { count: standardPools[name]?.count, roles: [role], vsphere }];
  });
  return {
    ssh: { user: "core" },
    rootDisk: { sizeGiB: 120 },
    vsphere: { keepForeignDisks: true },
    pools: Object.fromEntries(pools),
  };
}

/** `bootstrap: done` retires the bootstrap host, which also lets the guard give up any disk that it has. */
export function retireBootstrap({ file }: Unresolved): Overrides | undefined {
  if (valueAt(file, ["openshift4", "bootstrap"]) !== "done") return undefined;
  const pools = poolsOf(file)
    .filter(([, , role]) => role === "bootstrap")
    .map(([name, written]) => {
      const retired = (written.retired ?? []) as number[];
      let live = 1;
      while (retired.includes(live)) live++;
      return [name, { count: 0, retired: [...retired, live] }];
    });
  return { layer: { pools: Object.fromEntries(pools) }, notes: [] };
}
