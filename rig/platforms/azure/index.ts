import type { ListedDisk, RigContext, StandIn } from "../../stand-in";
import { Compute } from "./compute";
import { Estate } from "./estate";
import { firewallsOf } from "./firewalls";
import { Machines, type ManagedDisk, type VirtualMachine } from "./machines";
import { Network } from "./network";
import { serveResources } from "./resources";
import { ScaleSets } from "./scale-sets";
import { serveSignIn } from "./sign-in";
import { Store } from "./store";

/** Besides what every stand-in offers, the handles that tests of scale sets need. */
export interface AzureStandIn extends StandIn {
  readonly store: Store;
  readonly estate: Estate;
  readonly scaleSets: ScaleSets;
}

export async function startStandIn(context: RigContext): Promise<AzureStandIn> {
  const api = await context.serve({
    tls: true,
    ignoreCase: true,
    errorBody: (_, message, code = "StandInError") => ({ error: { code, message } }),
  });
  const store = new Store();
  const network = new Network(store);
  const compute = new Compute(context);
  const scaleSets = new ScaleSets(store, network, compute);
  const estate = new Estate(store, context);
  serveResources(api, store, () => estate.provideExisting());
  new Machines(store, network, compute).serve(api);
  scaleSets.serve(api);

  function dataDisks(): ListedDisk[] {
    const attached = [...compute.machines.values()].flatMap((machine) =>
      machine.disks.map(({ id, sizeGiB }) => ({ id, sizeGiB, machineId: machine.id })),
    );
    const detached = store.all<ManagedDisk>("disks").filter((disk) => !disk.managedBy && !disk.properties.osType);
    return [...attached, ...detached.map(({ id, properties }) => ({ id, sizeGiB: properties.diskSizeGB }))];
  }

  return {
    env: serveSignIn(api),
    store,
    estate,
    scaleSets,
    machines: async () => [...compute.machines.values()].map(({ id, name, addresses }) => ({ id, name, addresses })),
    firewalls: async () => firewallsOf(store, scaleSets, [...compute.machines.values()]),
    disks: async () => dataDisks(),
    leftovers: async () =>
      store
        .all<object>()
        .filter((resource) => !estate.isFoundation(resource))
        .map(({ type, name }) => `${type} ${name}`),
    publishNewerImage: async () => void compute.imageVersion++,
    createMachine: async (wanted) => {
      const { id } = estate.createMachine(wanted);
      const machine = compute.machines.get(id);
      const disk = dataDisks().find(({ machineId }) => machineId === id);
      if (!machine || !disk) throw new Error(`The stand-in did not start ${wanted.name}`);
      return { machine: { id, name: machine.name, addresses: machine.addresses }, disk };
    },
    deleteMachine: async (machineId) => {
      const machine = store.find<VirtualMachine>(machineId);
      if (!machine) return scaleSets.deleteMember(machineId);
      store.delete(machineId);
      store.delete(machine.properties.storageProfile.osDisk.managedDisk.id ?? "");
    },
  };
}
