import { base } from "../../azure/base";
import { effectsTest } from "../../support/effects";
import { headRoles, names, rows, store } from "./rows";

const haRoles = ["namenode", "zkfc", "journalnode"];

effectsTest({
  name: "lab",
  file: {
    ...base,
    profile: "muchos",
    azure: { ...base.azure, ...names },
    pools: {
      head: { roles: headRoles },
      store: { count: 2, roles: ["worker"], disks: { data: { sizeGiB: 10, mount: "/srv/data" } } },
      cheap: { azure: { spot: true } },
    },
  },
  pool: "store",
  restartsFor: ["size"],
  rows: {
    ...rows,
    "azure.scaleSet": { provenBy: "set-effects.test.ts" },
    "azure.leaders": { rejected: store({ azure: { leaders: { 1: "00000000-0000-4000-8000-000000000001" } } }) },
    "muchos.hdfsHa": {
      muchos: { hdfsHa: true },
      pools: { head: { roles: [...headRoles, "zkfc", "journalnode"] }, store: { roles: ["worker", ...haRoles] } },
    },
    "muchos.perfProfile": { muchos: { perfProfile: "perf-large" } },
    "muchos.mountRoot": { muchos: { mountRoot: "/srv/d" } },
    "muchos.devicePath": { muchos: { devicePath: "/dev" } },
    "muchos.devicePattern": { muchos: { devicePattern: "sd*" } },
  },
});
