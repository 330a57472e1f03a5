import { builderOf } from "../../../constructs/builders";
import type { Disk } from "../../../model/cluster";
import { mergeLayers } from "../../../model/layers";
import type { FileSettings } from "../../../rig/environment-file";
import type { Rig } from "../../../rig/rig";
import type { Change } from "../../../rig/terraform";
import { changedAttributes } from "./agreement";
import { deployFormat1, format1File } from "./format-1";
import { applyEdit, describeOn, diskIds, expectAnsibleReachesAll, hostsIn, summary, useRig, withEdit } from "./rig";

export interface UpgradeTest {
  /** A file in format-1/, without its ending. */
  file: string;
  /** A pool of three stateful hosts. */
  quorum: string;
  /** Takes a host from that pool. Without it, a lower count does. */
  shrink?: (pool: FileSettings) => void;
  /** A pool of one lone host with a mounted disk, which is grown and rebuilt. */
  workers: string;
  /** A pool whose first host is adopted, with its disk `data`. */
  adopting?: string;
}

/** Terraform's bookkeeping, firewall rules and key pairs may go. Any other kind may be a machine, disk or address. */
const dispensable = /^(null_resource|terraform_data|local_file)$|_rule(_v2)?$|key_?pair/;

/** What the plan deletes, replaces or restarts, as lines that read well in a failure. */
export function harmIn(rig: Rig, plan: Change[]): string[] {
  const restartsFor = [...builderOf(rig.file.cluster()).restartsFor, "user_data", "extra_config"];
  const restarts = (change: Change) =>
    change.action === "update" && changedAttributes(change).some((name) => restartsFor.includes(name));
  const isLost = ({ type, action }: Change) => /delete|replace|forget/.test(action) && !dispensable.test(type);
  return summary(plan.filter((change) => isLost(change) || restarts(change)));
}

export async function adoptMachine(rig: Rig, pool: string) {
  const made = await rig.standIn.createMachine({ name: "veteran", diskSizeGiB: 10 });
  await rig.hosts.exec(made.machine.addresses[0]!, "mkfs.xfs /dev/rig*");
  const adopt = { id: made.machine.id, disks: { data: made.disk.id } };
  rig.edit(({ pools }) => (pools[pool].hosts[1] = mergeLayers([{ adopt }, made.hostSettings as FileSettings])));
}

const markOn = ({ name, settings }: Disk) =>
  settings.mount ? `${settings.mount}/kept` : `/var/lib/muster/disks/${name}`;
const stepsLog = "first Rehearsal-only-api_token-1\nsecond";

/** Deploys today's code over a cluster that format 1 made. */
export function upgradeTest({ file, quorum, workers, adopting, shrink = (pool) => pool.count-- }: UpgradeTest) {
  const settings = format1File(file);

  describeOn(settings.platform, `a cluster of format 1 on ${settings.platform}`, () => {
    const rig = useRig(file, settings);
    const hosts = () => rig().file.cluster().hosts;
    const workerHosts = () => hosts().filter(({ pool }) => pool.name === workers);
    const ssh = (hostId: string, script: string) => rig().emitted.ssh(hostId, script);

    /** Each disk, mounted or raw, holds its own id. */
    async function expectMarks({ id, disks }: { id: string; disks: readonly Disk[] }) {
      const reads = disks.map((disk) => `sudo head -n 1 ${markOn(disk)}`);
      expect(await ssh(id, ["true", ...reads].join(" && "))).toBe(disks.map((disk) => disk.id).join("\n"));
    }

    /** All that the upgrade must leave as it is. */
    async function observe() {
      const report = "cat /proc/sys/kernel/random/boot_id; cat /var/lib/steps || true";
      const seen: Record<string, string> = {};
      for (const { id } of hosts()) seen[id] = await ssh(id, report);
      const addresses = rig()
        .emitted.hosts()
        .map(({ name, address, privateAddress }) => [name, address, privateAddress]);
      return { seen, addresses, machines: await rig().standIn.machines(), disks: await rig().standIn.disks() };
    }

    async function expectRefusal(edit: (settings: FileSettings) => void, ...flags: string[]) {
      const { exitCode, output } = await withEdit(rig(), edit, () => rig().terraform.attempt("plan", ...flags));
      expect(output).toContain("Instance cannot be destroyed");
      expect(exitCode).toBe(1);
    }

    let before: Awaited<ReturnType<typeof observe>>;
    beforeAll(async () => {
      if (adopting) await adoptMachine(rig(), adopting);
      await deployFormat1(rig());
      for (const { id, disks } of hosts()) {
        for (const disk of disks) await ssh(id, `echo ${disk.id} | sudo dd of=${markOn(disk)} conv=notrunc,fsync`);
      }
      before = await observe();
      expect(before.seen[`${quorum}_1`]).toContain(stepsLog);
    });

    it("is guarded in the very plan that upgrades it", () => expectRefusal(({ pools }) => shrink(pools[quorum])));

    it("takes today's code with no machine, disk or address deleted, replaced or restarted, and no step run again", async () => {
      expect(harmIn(rig(), await rig().plan())).toEqual([]);
      await rig().terraform.run("apply", "plan");
      expect(await observe()).toEqual(before);
    });

    it("keeps what was on its disks", async () => {
      for (const host of hosts()) await expectMarks(host);
    });

    it("is still reached by Ansible", () => expectAnsibleReachesAll(rig()));

    it("plans nothing the second time", async () => {
      expect(summary(await rig().plan())).toEqual([]);
    });

    it("is still guarded", async () => {
      await expectRefusal(({ pools }) => shrink(pools[quorum]));
      await expectRefusal(({ pools }) => {
        pools.renamed = { ...pools[workers], roles: workerHosts()[0]!.roles };
        pools[workers].count = 0;
      });
      await expectRefusal(() => undefined, "-destroy");
    });

    /** The changelog's upgrade step: no secret is sent through a bastion whose host key is unknown. */
    async function trustBastion() {
      const { pool } = settings.ssh.bastion;
      if (!pool) return;
      const hostKey = await ssh(`${pool}_1`, "cat /etc/ssh/ssh_host_ecdsa_key.pub");
      rig().edit(({ pools }) => (pools[pool].hosts = { 1: { ssh: { hostKey } } }));
    }

    it("takes a new host", async () => {
      await trustBastion();
      const plan = await applyEdit(rig(), ({ pools }) => pools[workers].count++);
      const added = workerHosts().at(-1)!;
      expect(hostsIn(plan)).toEqual([added.id]);
      expect(harmIn(rig(), plan)).toEqual([]);
      expect(await ssh(added.id, "cat /var/lib/steps")).toBe(stepsLog);
    });

    it("lets an old host be rebuilt with its data, and leaves the others alone", async () => {
      const [disks, host] = [await diskIds(rig()), workerHosts()[0]!];
      const plan = await applyEdit(rig(), ({ pools }) => (pools[workers].hosts = { [host.number]: { generation: 1 } }));
      expect(hostsIn(plan)).toEqual([host.id]);
      expect(await diskIds(rig())).toEqual(disks);
      // A played raw disk keeps its bytes with the machine.
      await expectMarks({ id: host.id, disks: host.disks.filter(({ settings }) => settings.mount) });

      const { seen } = await observe();
      expect(seen[host.id]).not.toBe(before.seen[host.id]);
      expect(seen[host.id]!.replace(/^.*\n/, "")).toBe(stepsLog);
      expect(seen).toMatchObject({ ...before.seen, [host.id]: seen[host.id] });
    });
  });
}
