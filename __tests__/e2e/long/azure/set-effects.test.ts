import type { Cluster, Host } from "../../../../model/cluster";
import type { Change } from "../../../../rig/terraform";
import { setBase } from "../../azure/base";
import { changedAttributes, type Outcome } from "../../support/agreement";
import { effectsTest } from "../../support/effects";
import { names, rows, store } from "./rows";

/** The sizes of a set's disks, by LUN, which here is the disk's place in the file. */
const sizesOf = (set: any) => new Map<number, number>(set?.data_disk.map((disk: any) => [disk.lun, disk.disk_size_gb]));

/** Reads from the plan for a set what becomes of each member and its disks. */
function correct(outcome: Outcome, plan: Change[], before: Cluster, after: Cluster): Outcome {
  const read = { ...outcome };
  for (const set of plan.filter(({ type }) => type === "azurerm_linux_virtual_machine_scale_set")) {
    const hosts = [...before.hosts, ...after.hosts].filter(({ pool }) => pool.name === set.name);
    const [had, has] = [sizesOf(set.before), sizesOf(set.after)];
    const isRetagged = changedAttributes(set).includes("tags");
    const fate = ({ number }: Host) => {
      if (set.action !== "update") return "replaced";
      if (number > Number(set.before!.instances)) return "added";
      return number > Number(set.after!.instances) ? "deleted" : isRetagged ? "changed" : undefined;
    };
    for (const host of hosts) {
      if (fate(host)) read[host.id] = fate(host)!;
      for (const { id, name } of host.disks) {
        const lun = Object.keys(host.settings.disks).indexOf(name);
        const own = !had.has(lun) ? "added" : !has.has(lun) ? "deleted" : had.get(lun) !== has.get(lun) && "changed";
        // No setting lets a disk move to another LUN, so that is only ever a refusal.
        if (own === "deleted" && has.size === had.size) continue;
        const action = fate(host) ?? own;
        if (action) read[id] = action;
      }
    }
  }
  return read;
}

const onOneHost = { provenBy: "the unit tests, which show that a set takes no settings for one host" };

effectsTest({
  name: "lab",
  file: {
    ...setBase,
    profile: "ansible",
    azure: { ...setBase.azure, ...names },
    pools: {
      store: { count: 2, zones: ["1"], disks: { data: { sizeGiB: 10, mount: "/srv/data" } } },
      cheap: { azure: { spot: true } },
    },
  },
  pool: "store",
  restartsFor: [],
  correct,
  rows: {
    ...rows,
    profile: { provenBy: "effects.test.ts" },
    zones: [store({ zones: ["1", "2"] }), store({ zones: ["2"] })],
    retired: [store({ count: 1, retired: [2] }), { rejected: store({ retired: [1] }) }],
    roles: store({ roles: ["web"] }),
    rerunSteps: store({ rerunSteps: 1 }),
    name: onOneHost,
    generation: onOneHost,
    "ssh.hostKey": onOneHost,
    "azure.scaleSet": [store({ azure: { scaleSet: false } }), store({ azure: { scaleSet: true } })],
    "azure.leaders": { provenBy: "scale-sets.test.ts, since it takes the id of a live member" },
  },
});
