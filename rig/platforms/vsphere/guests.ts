import { gunzipSync } from "node:zlib";
import { parse } from "yaml";
import { addressToNumber, numberToAddress } from "../../../model/values";
import type { RigContext, RunningMachine } from "../../stand-in";
import type { SimulatedMachine, Simulator } from "./simulator";

interface Metadata {
  readonly network?: { readonly ethernets: Record<string, { readonly addresses?: readonly string[] }> };
}

/** Reads a guestinfo value as cloud-init and Ignition do. */
function guestinfo({ extraConfig }: SimulatedMachine, name: string): string | undefined {
  const value = extraConfig[`guestinfo.${name}`];
  const encoding = extraConfig[`guestinfo.${name}.encoding`];
  if (value === undefined || encoding === undefined) return value;
  const bytes = Buffer.from(value, "base64");
  return (encoding === "gzip+base64" ? gunzipSync(bytes) : bytes).toString();
}

function staticAddress(machine: SimulatedMachine): string | undefined {
  const metadata = parse(guestinfo(machine, "metadata") ?? "{}") as Metadata;
  const fromCloudInit = Object.values(metadata.network?.ethernets ?? {})[0]?.addresses?.[0]?.split("/")[0];
  return fromCloudInit ?? /\bip=([\d.]+):/.exec(guestinfo(machine, "afterburn.initrd.network-kargs") ?? "")?.[1];
}

/** Plays the guest of each running machine: it takes an address, reports it, and answers on SSH. */
export class Guests {
  /** The addresses that the DHCP server keeps for machines of these names. */
  reservations: ReadonlyMap<string, string | undefined> = new Map();
  private lastLease = addressToNumber("10.77.0.10");
  private running = new Set<string>();
  private latest: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly context: RigContext,
    private readonly simulator: Simulator,
  ) {}

  /** Catches up with the simulator. Calls queue, so that an older listing never undoes a newer one. */
  follow(): Promise<void> {
    const next = this.latest.then(() => this.catchUp());
    this.latest = next.catch(() => undefined);
    return next;
  }

  private async catchUp(): Promise<void> {
    const machines = (await this.simulator.machines()).filter(({ running }) => running);
    const running = new Set(machines.map(({ uuid }) => uuid));
    for (const uuid of this.running) if (!running.has(uuid)) this.context.hosts.remove(uuid);
    this.running = running;
    for (const machine of machines)
      this.context.hosts.put(this.asHost(machine, machine.address || (await this.boot(machine))));
  }

  private async boot(machine: SimulatedMachine): Promise<string> {
    const address = staticAddress(machine) ?? this.reservations.get(machine.name) ?? numberToAddress(++this.lastLease);
    await this.simulator.control("report-address", { uuid: machine.uuid, address });
    return address;
  }

  private asHost(machine: SimulatedMachine, address: string): RunningMachine {
    const ignition = guestinfo(machine, "ignition.config.data");
    const userData = ignition ?? guestinfo(machine, "userdata");
    return {
      id: machine.uuid,
      name: machine.name,
      addresses: [address],
      // A machine without first-boot data was set up by hand.
      loginKeys: userData === undefined ? [this.context.publicKey] : [],
      userData,
      cloudInit: ignition === undefined,
      disks: machine.dataDisks.map(({ file, uuid, sizeGiB }) => {
        const wwn = uuid.replaceAll("-", "").toLowerCase();
        return { id: file, sizeGiB, devicePaths: [`/dev/disk/by-id/wwn-0x${wwn}`, `/dev/disk/by-id/scsi-3${wwn}`] };
      }),
    };
  }
}
