import { isDeepStrictEqual } from "node:util";
import type { Cluster } from "../../../model/cluster";
import { mergeLayers, valueAt } from "../../../model/layers";
import { settingsSchema } from "../../../model/schema";
import { listSettings } from "../../../model/setting";
import type { FileSettings } from "../../../rig/environment-file";
import { clusterOf, faultsOf } from "../../support/clusters";
import { publicKeyLines } from "../../support/keys";
import { expectDiffAgreesWithPlan, type PlanReading } from "./agreement";
import { describeOn, useRig, withEdit } from "./rig";

/**
 * A file-shaped patch that changes the setting. `rejected` is for a patch that `check` must refuse here,
 * and `provenBy` names the test that shows the effect where a plan of this cluster cannot.
 */
export type Row = FileSettings | { rejected: FileSettings } | { provenBy: string };

export interface EffectsTest extends PlanReading {
  name: string;
  /** The deployed file. */
  file: FileSettings;
  /** A pool of it with at least two hosts, none stateful, and a mounted disk `data` of 10 GiB. */
  pool: string;
  /** By the setting's declared path. These add to the common rows below, or replace them. */
  rows: Record<string, Row | Row[]>;
  /** For a second table on a platform: it covers only the settings that match, and those that it has rows for. */
  only?: RegExp;
}

/** Stands for the rig's login key, which a list of keys must keep. */
const ownKey = "OWN KEY";

function commonRows(file: FileSettings, name: string): Record<string, Row | Row[]> {
  const pool = (patch: object) => ({ pools: { [name]: patch } });
  const host = (patch: object) => pool({ hosts: { 1: patch } });
  const disk = (patch: object | string) => pool({ disks: { data: patch } });
  const { count } = file.pools[name];
  return {
    platform: { provenBy: "no plan exists without the old platform's provider; the unit tests hold the warning" },
    profile: { profile: "ansible", [file.profile]: null },
    domain: { domain: "other.example.org" },
    count: [pool({ count: count + 1 }), pool({ count: count - 1 })],
    retired: pool({ retired: [1] }),
    roles: host({ roles: [] }),
    name: host({ name: "renamed" }),
    tags: pool({ tags: { added: "later" } }),
    "rootDisk.sizeGiB": pool({ rootDisk: { sizeGiB: 130 } }),
    "disks.*": [disk("removed"), pool({ disks: { more: { sizeGiB: 10, mount: "/srv/more" } } })],
    "disks.*.sizeGiB": disk({ sizeGiB: 20 }),
    "disks.*.mount": disk({ mount: "/srv/elsewhere" }),
    "disks.*.filesystem": disk({ filesystem: "xfs" }),
    "disks.*.scratch": disk({ scratch: true }),
    "ssh.user": pool({ ssh: { user: "other" } }),
    "ssh.allowFrom": { ssh: { allowFrom: ["198.18.5.0/24"] } },
    "ssh.publicKeys": { ssh: { publicKeys: [ownKey, publicKeyLines.ed25519] } },
    "ssh.privateKeyFile": { ssh: { privateKeyFile: "~/.ssh/../.ssh/id_ed25519" } },
    "ssh.makeHostKey": pool({ ssh: { makeHostKey: false } }),
    "ssh.hostKey": host({ ssh: { hostKey: publicKeyLines.ecdsa } }),
    "ssh.bastion.hostKey": { ssh: { bastion: { host: "jump.example.org", hostKey: publicKeyLines.ecdsa } } },
    "ssh.agent": { ssh: { agent: true } },
    "ssh.address": pool({ ssh: { address: "private" } }),
    "ssh.timeoutSeconds": { ssh: { timeoutSeconds: 99 } },
    "ssh.bastion.host": { ssh: { bastion: { host: "jump.example.org", hostKey: publicKeyLines.ecdsa } } },
    "ssh.bastion.user": { ssh: { bastion: { user: "jumper" } } },
    "ssh.bastion.port": { ssh: { bastion: { port: 2222 } } },
    "ssh.bastion.pool": { ssh: { bastion: { pool: name }, allowFrom: ["198.18.4.0/24", "10.0.0.0/8"] } },
    "firewall.allowFrom": { firewall: { allowFrom: ["198.51.100.0/24"] } },
    "firewall.rules": { firewall: { rules: [{ ports: [8080], from: ["198.51.100.0/24"], pools: [name] }] } },
    cloudInit: pool({ cloudInit: { packages: ["jq"] } }),
    steps: pool({ steps: ["true"] }),
    rerunSteps: host({ rerunSteps: 1 }),
    readiness: { readiness: false },
    vars: { vars: { added: "later" } },
    generation: host({ generation: 1 }),
    stateful: pool({ stateful: true }),
    protect: { protect: false },
    "adopt.id": { provenBy: "the adoption test, since only a new host can adopt" },
    "adopt.disks": { provenBy: "the adoption test, since only a new host can adopt" },
  };
}

/** Null takes a setting out. */
function patched(file: FileSettings, patch: FileSettings): FileSettings {
  return JSON.parse(JSON.stringify(mergeLayers([file, patch]), (_, value) => value ?? undefined));
}

function differsIn(path: string, before: Cluster, after: Cluster): boolean {
  const keys = path
    .replace(/^disks\.\*$/, "disks")
    .replace("*", "data")
    .split(".");
  const valuesOf = (cluster: Cluster) => [cluster, ...cluster.hosts].map(({ settings }) => valueAt(settings, keys));
  return !isDeepStrictEqual(valuesOf(before), valuesOf(after));
}

/** Changes each setting of a deployed cluster in turn, and holds `muster diff` against the real plan. */
export function effectsTest({ name, file, pool, rows: own, only, ...reading }: EffectsTest) {
  const table = { ...(only ? {} : commonRows(file, pool)), ...own };
  const rows = Object.entries(table).flatMap(([path, each]) => [each].flat().map((row): [string, any] => [path, row]));
  const { platform, profile } = clusterOf(file, { name });

  describe(`the table of ${platform.name} and ${profile.name}`, () => {
    it("has a row for every setting", () => {
      // A backend holds the state and is no part of any plan.
      const settings = listSettings(settingsSchema([platform], [profile])).filter(
        ({ path }) => !path.startsWith("backend.") && (!only || only.test(path) || path in own),
      );
      expect(Object.keys(table).sort()).toEqual(settings.map(({ path }) => path).sort());
    });

    for (const [path, { rejected }] of rows.filter(([, row]) => row.rejected)) {
      it(`refuses ${path}`, () =>
        expect(faultsOf(patched(file, rejected), { name })).toContainEqual(
          expect.stringContaining(path.split(".").at(-1)!),
        ));
    }
  });

  describeOn(platform.name, `changing each setting on ${platform.name}`, () => {
    const rig = useRig(name, file);

    it("starts from a deployed cluster with an empty plan", async () => {
      await rig().apply();
      expect(await rig().plan()).toEqual([]);
    });

    it.each(rows.filter(([, row]) => !row.rejected && !row.provenBy))(
      "agrees with the plan on %s",
      async (path, patch) => {
        const before = rig().file.cluster();
        const edit = (settings: FileSettings) => {
          const next = patched(settings, JSON.parse(JSON.stringify(patch).replace(ownKey, rig().key.publicKey.trim())));
          for (const key of Object.keys(settings)) settings[key] = undefined;
          Object.assign(settings, next);
        };
        await withEdit(rig(), edit, async () => {
          expect({ changesTheSetting: differsIn(path, before, rig().file.cluster()) }).toEqual({
            changesTheSetting: true,
          });
          await expectDiffAgreesWithPlan(rig(), before, reading);
        });
      },
    );
  });
}
