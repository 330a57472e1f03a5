import { deployFormat1, format1File } from "../../support/format-1";
import { applyEdit, describeOn, expectAnsibleReachesAll, summary, useRig } from "../../support/rig";
import { harmIn } from "../../support/upgrade";

const existing = (name: string) => ({ name, existing: true });

describeOn("azure", "a cluster of format 1 whose subnet others share", () => {
  const rig = useRig("azure", format1File("azure"), { hosts: "real" });
  const hosts = () => rig().emitted.hosts();

  /** The cluster's hosts whose SSH port answers a machine at this address. */
  async function reachedFrom(address: string) {
    const dials = hosts().map(
      ({ name, privateAddress }) => `timeout 3 bash -c '</dev/tcp/${privateAddress}/22' && echo ${name}`,
    );
    return (await rig().hosts.exec(address, `${dials.join("; ")}; true`)).split(/\s+/).filter(Boolean);
  }

  async function expectAllReachAll() {
    const names = hosts().map(({ name }) => name);
    for (const { privateAddress } of hosts()) expect(await reachedFrom(privateAddress)).toEqual(names);
  }

  it("cuts no host off, takes a new member, and keeps a neighbour out", async () => {
    await deployFormat1(rig());
    const place = {
      resourceGroup: existing("azure-westus2"),
      network: existing("azure-vnet"),
      subnet: existing("azure-subnet"),
    };
    const plan = await applyEdit(rig(), (file) => Object.assign(file.azure, place));
    expect(harmIn(rig(), plan).filter((line) => !line.startsWith("forget"))).toEqual([]);
    await expectAllReachAll();
    const { machine } = await rig().standIn.createMachine({ name: "neighbour", diskSizeGiB: 10 });
    expect(await reachedFrom(machine.addresses[0]!)).toHaveLength(hosts().length);

    // With no steps, since no secret is sent through a bastion whose key is unknown.
    await applyEdit(rig(), ({ pools }) => Object.assign(pools.leader, { count: 4, steps: [] }));
    await expectAllReachAll();
    await expectAnsibleReachesAll(rig());
    expect(await reachedFrom(machine.addresses[0]!)).toEqual([]);
    expect(summary(await rig().plan())).toEqual([]);
  }, 1_200_000);
});
