import { mergeLayers } from "../../../model/layers";
import type { Rig } from "../../../rig/rig";
import { applyEdit, describeOn, machineIds, summary, useRig } from "../support/rig";
import { setBase } from "./base";
import { azureOf } from "./sets";

const existing = (name: string) => ({ name, existing: true });
const cluster = mergeLayers([
  setBase,
  {
    profile: "ansible",
    readiness: false,
    ssh: { bastion: { pool: "gate" } },
    azure: { subnet: { natGateway: false } },
    pools: { gate: {}, web: { count: 2 }, db: { azure: { scaleSet: false } } },
  },
]);
const inSubnet = (resourceGroup: string, network: string, subnet: string) => ({
  azure: { resourceGroup: existing(resourceGroup), network: existing(network), subnet: existing(subnet) },
});

/** What the stand-in's rules for the pool db let reach SSH: addresses, ranges, and the names of groups. */
function admitted(rig: Rig) {
  const group = azureOf(rig)
    .store.all<any>("networkSecurityGroups")
    .find(({ name }) => name === "lab-db-nsg")!;
  return group.properties.securityRules
    .map(({ properties }: any) => properties)
    .filter((rule: any) => rule.access === "Allow" && rule.destinationPortRange === "22")
    .flatMap((rule: any) =>
      [rule.sourceAddressPrefix, rule.sourceAddressPrefixes, rule.sourceApplicationSecurityGroups].flat(),
    )
    .filter(Boolean)
    .map((source: any) => source.id?.split("/").at(-1) ?? source)
    .sort();
}

function inGroup(rig: Rig) {
  const { store } = azureOf(rig);
  const joiners = [...store.all("networkInterfaces"), ...store.all("virtualMachineScaleSets")];
  return joiners
    .flatMap(({ name, properties }) => (JSON.stringify(properties).includes("/lab-members") ? name : []))
    .sort();
}

async function addressesOf(rig: Rig, names: RegExp) {
  return (await rig.standIn.machines()).flatMap(({ name, addresses }) => (names.test(name) ? addresses[0]! : []));
}

describeOn("azure", "a new cluster in an existing subnet", () => {
  const rig = useRig("lab", mergeLayers([cluster, inSubnet("team-rg", "vnet1", "shared")]));
  const expectAdmitted = async (names: RegExp) =>
    expect(admitted(rig())).toEqual([...(await addressesOf(rig(), names)), "lab-members"].sort());

  it("admits its own hosts, and not the subnet", async () => {
    await rig().apply();
    await expectAdmitted(/gate/);
    expect(inGroup(rig())).toEqual(["lab-db-1-nic", "lab-web"]);
    expect(summary(await rig().plan())).toEqual([]);
  });

  it("admits what it adopts, and an adopted set's new member in the deploy that adds it", async () => {
    const { machine } = await rig().standIn.createMachine({ name: "veteran", diskSizeGiB: 10 });
    const set = azureOf(rig()).estate.createScaleSet({ name: "veterans", capacity: 1, diskSizeGiB: 10 });
    await applyEdit(rig(), ({ pools }) => {
      pools.old = { azure: { scaleSet: false }, hosts: { 1: { adopt: { id: machine.id } } } };
      pools.olds = { count: 2, azure: { adoptScaleSet: set.id } };
    });
    expect(await addressesOf(rig(), /veteran/)).toHaveLength(3);
    await expectAdmitted(/gate|veteran/);
  });

  it("leaves no group behind", async () => {
    await rig().destroy();
    expect(azureOf(rig()).store.all("applicationSecurityGroups")).toEqual([]);
  });
});

describeOn("azure", "a cluster that ran before it had a group", () => {
  const rig = useRig("lab", cluster);

  it("cuts no host off, and then admits its set's earlier members by address", async () => {
    await rig().apply();
    const [machines, earlier] = [await machineIds(rig()), await addressesOf(rig(), /gate|web/)];
    await applyEdit(rig(), (file) =>
      Object.assign(file.azure, inSubnet("lab-westus2", "lab-vnet", "lab-subnet").azure),
    );
    expect(admitted(rig())).toEqual(["10.1.0.0/16", "lab-members"]);
    expect(inGroup(rig())).toEqual(["lab-db-1-nic", "lab-web"]);

    await applyEdit(rig(), ({ pools }) => pools.web.count++);
    expect(admitted(rig())).toEqual([...earlier, "lab-members"].sort());
    expect(await machineIds(rig())).toEqual(expect.arrayContaining(machines));
    expect(summary(await rig().plan())).toEqual([]);
  });
});
