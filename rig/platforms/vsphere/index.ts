import { listedAddress } from "../../../model/platforms/vsphere";
import { loadCluster } from "../../../profiles/environments";
import { ApiError, forward, type ApiReply, type ApiRequest } from "../../api-server";
import type { ListedDisk, ListedMachine, MachineToAdopt, RigContext, StandIn, StartStandIn } from "../../stand-in";
import { Guests } from "./guests";
import { inventoriesOf, type Inventory } from "./inventory";
import { substituteOva } from "./ova";
import { Simulator, type SimulatedDisk } from "./simulator";

const changesGuests = /<(?:PowerOnVM_Task|PowerOffVM_Task|ShutdownGuest|ReconfigVM_Task)\b/;

function soapFault(_status: number, message: string): string {
  const fault = `<Fault><faultcode>ServerFaultCode</faultcode><faultstring>${message}</faultstring></Fault>`;
  return `<Envelope xmlns="http://schemas.xmlsoap.org/soap/envelope/"><Body>${fault}</Body></Envelope>`;
}

function listedDisk({ file, sizeGiB }: SimulatedDisk, machineId?: string): ListedDisk {
  return { id: file, sizeGiB, machineId };
}

class VCenter implements StandIn {
  private readonly guests: Guests;
  private lastClone: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly context: RigContext,
    private readonly simulator: Simulator,
    readonly env: StandIn["env"],
  ) {
    this.guests = new Guests(context, simulator);
  }

  async answer(request: ApiRequest): Promise<ApiReply> {
    const body = request.body.toString();
    // Every run starts with a login, and the file may have been edited since the last.
    if (/<Login\b/.test(body)) await this.provide();
    if (/<CloneVM_Task\b/.test(body)) return this.cloneWithinQuota(request);
    const reply = await forward(request, this.simulator.origin);
    if (changesGuests.test(body)) await this.guests.follow();
    return reply;
  }

  private async cloneWithinQuota(request: ApiRequest): Promise<ApiReply> {
    const { machineQuota } = this.context.faults;
    // Taking turns keeps two clones from both seeing room for one.
    const clone = this.lastClone.then(async () => {
      if (machineQuota !== undefined && (await this.simulator.machines()).length >= machineQuota) {
        throw new ApiError(500, "Insufficient disk space on datastore.");
      }
      return forward(request, this.simulator.origin);
    });
    this.lastClone = clone.catch(() => undefined);
    return clone;
  }

  private async provide(): Promise<Inventory[]> {
    const cluster = loadCluster(this.context.environmentFile);
    const inventories = inventoriesOf(cluster);
    for (const inventory of inventories) await this.simulator.control("provide", inventory);
    this.guests.reservations = new Map(cluster.hosts.map((host) => [host.fqdn, listedAddress(host)]));
    return inventories;
  }

  async machines(): Promise<ListedMachine[]> {
    const machines = await this.simulator.machines();
    return machines.map(({ path, name, address }) => ({ id: path, name, addresses: address ? [address] : [] }));
  }

  async disks(): Promise<ListedDisk[]> {
    const { machines, detachedDisks } = await this.simulator.list();
    const attached = machines.flatMap(({ path, dataDisks }) => dataDisks.map((disk) => listedDisk(disk, path)));
    return [...attached, ...detachedDisks.map((disk) => listedDisk(disk))];
  }

  async leftovers(): Promise<string[]> {
    const { machines, others } = await this.simulator.list();
    const disks = await this.disks();
    return [...machines.map(({ name }) => `machine ${name}`), ...disks.map(({ id }) => `disk ${id}`), ...others];
  }

  async publishNewerImage(): Promise<void> {
    const byImage = new Map((await this.provide()).map((inventory) => [inventory.image, inventory]));
    for (const inventory of byImage.values()) await this.simulator.control("republish", inventory);
  }

  async createMachine({ name, diskSizeGiB }: MachineToAdopt): Promise<{ machine: ListedMachine; disk: ListedDisk }> {
    const [inventory] = await this.provide();
    await this.simulator.control("create-machine", { inventory, name, diskGiB: diskSizeGiB });
    await this.guests.follow();
    const machine = (await this.machines()).find((each) => each.name === name);
    const disk = (await this.disks()).find(({ machineId }) => machineId === machine?.id);
    if (!machine || !disk) throw new Error(`The vCenter simulator does not list ${name} with its disk.`);
    return { machine, disk };
  }

  async deleteMachine(path: string): Promise<void> {
    await this.simulator.control("delete-machine", path);
    await this.guests.follow();
  }
}

export const startStandIn: StartStandIn = async (context) => {
  await substituteOva(context);
  const api = await context.serve({ tls: true, errorBody: soapFault });
  const vcenter = new VCenter(context, await Simulator.start(context), {
    VSPHERE_SERVER: `127.0.0.1:${api.port}`,
    VSPHERE_USER: "user",
    VSPHERE_PASSWORD: "pass",
  });
  api.route(["GET", "POST", "PUT", "PATCH", "DELETE"], "/*", (request) => vcenter.answer(request));
  return vcenter;
};
