import { once } from "node:events";
import * as fs from "node:fs";
import { createServer, type Server, type Socket } from "node:net";
import { join } from "node:path";
import type { Faults } from "../faults";
import { run, succeeded } from "../process";
import type { AttachedDisk, RunningMachine, TestHosts } from "../stand-in";
import { installCommands } from "./commands";
import type { Host, HostKind, HostSite } from "./host";
import { LightHost } from "./light";
import { installLight, moveLight } from "./light/install";
import { RealHost } from "./real";
import { Image, seed } from "./real/image";
import { Network, type Surroundings } from "./real/network";
import { diskName, type System } from "./system";
import { hostRootId } from "./user-namespace";

export interface HostsOptions extends Surroundings {
  /** An empty folder. */
  readonly directory: string;
  /** Machines without cloud-init are light in any case. */
  readonly kind: HostKind;
  readonly faults: Faults;
  /** What the image of a machine that is made now holds, where its stand-in does not say. */
  image(): Pick<RunningMachine, "imageUsers" | "imageHostKey">;
}

/** Plays every machine that the stand-in has made. */
export class Hosts implements TestHosts {
  /** The address of each connection that a light host has accepted, oldest first. */
  readonly connections: string[] = [];
  readonly network: Network;
  private readonly hosts = new Map<string, Host>();
  private readonly systems = new Map<string, Promise<System>>();
  /** The machine that last booted each system. */
  private readonly lastMachines = new Map<string, string>();
  private readonly servers: Server[] = [];
  private readonly disks: string;
  private readonly commands: string;
  private realImage?: Image;
  /** A host waits for this, since it may have the system or the address of one that is still going down. */
  private poweringOff: Promise<unknown> = Promise.resolve();

  private constructor(private readonly options: HostsOptions) {
    this.network = new Network(options);
    this.disks = join(options.directory, "disks");
    this.commands = join(options.directory, "commands");
  }

  static async start(options: HostsOptions): Promise<Hosts> {
    const hosts = new Hosts(options);
    await mountTmpfs(options.directory);
    // A file system of their own, so that a move to a disk is a copy, as on a real machine.
    await mountTmpfs(hosts.disks);
    installCommands(hosts.commands, "light");
    if (options.kind === "real") hosts.realImage = await Image.unpack(join(options.directory, "image"));
    return hosts;
  }

  /** Has the light hosts answer SSH on this port. */
  async listen(port: number): Promise<void> {
    const server = createServer({ pauseOnConnect: true }, (socket) => {
      socket.on("error", () => socket.destroy());
      this.accept(socket).catch((error) => {
        console.error(error);
        socket.destroy();
      });
    });
    this.servers.push(server);
    await once(server.listen({ port, host: "0.0.0.0", backlog: 4096 }), "listening");
  }

  put(machine: RunningMachine): void {
    const known = this.hosts.get(machine.id);
    if (known && systemId(known.machine) !== systemId(machine)) this.remove(machine.id);
    for (const disk of machine.disks) this.provide(disk);
    const host = this.hosts.get(machine.id);
    if (host) host.update(machine);
    else this.hosts.set(machine.id, this.powerOn({ ...this.options.image(), ...machine }));
  }

  remove(machineId: string): void {
    this.poweringOff = Promise.all([this.poweringOff, this.hosts.get(machineId)?.powerOff().catch(console.error)]);
    this.hosts.delete(machineId);
  }

  /** Runs a shell script as root at a machine's console, with no SSH, and returns its output. */
  async exec(address: string, script: string): Promise<string> {
    return succeeded(await this.host(address).exec(script), script).stdout;
  }

  /** Cuts a machine's SSH connections, as a network fault would. */
  dropSessions(address: string): Promise<void> {
    return this.host(address).dropSessions();
  }

  async stop(): Promise<void> {
    for (const server of this.servers) server.close();
    for (const machineId of this.hosts.keys()) this.remove(machineId);
    await this.poweringOff;
    await Promise.allSettled(this.systems.values());
    // Takes every mount below it along.
    await run("umount", ["--lazy", this.options.directory]);
  }

  private powerOn(machine: RunningMachine): Host {
    const { poweringOff } = this;
    const { faults } = this.options;
    const image = machine.cloudInit === false ? undefined : this.realImage;
    const bootsAt = Date.now() + 1000 * (faults.bootDelaySeconds ?? 0);
    const site: HostSite = {
      disks: this.disks,
      system: () => poweringOff.then(() => this.systemOf(machine, image)),
      mayBoot: () => Date.now() >= bootsAt && !(faults.neverBoots && machine.name.match(faults.neverBoots)),
    };
    return image ? new RealHost(machine, site, this.network) : new LightHost(machine, site, this.commands);
  }

  private systemOf(machine: RunningMachine, image: Image | undefined): Promise<System> {
    const folder = join(this.options.directory, `system-${this.systems.size}`);
    const id = systemId(machine);
    let system = this.systems.get(id) ?? image?.install(folder, machine) ?? installLight(folder, machine);
    if ((this.lastMachines.get(id) ?? machine.id) !== machine.id) {
      system = system.then(async (moved) => (await (image ? seed : moveLight)(moved, machine), moved));
    }
    this.systems.set(id, system);
    this.lastMachines.set(id, machine.id);
    return system;
  }

  private provide(disk: AttachedDisk): void {
    const folder = join(this.disks, diskName(disk));
    if (!fs.existsSync(folder)) {
      fs.mkdirSync(join(folder, "files"), { recursive: true });
      for (const path of [folder, join(folder, "files")]) fs.chownSync(path, hostRootId, hostRootId);
    }
    fs.writeFileSync(join(folder, "size"), `${disk.sizeGiB * 2 ** 30}\n`);
  }

  private find(address: string): Host | undefined {
    return [...this.hosts.values()].findLast(({ machine }) => machine.addresses.includes(address));
  }

  private host(address: string): Host {
    const host = this.find(address);
    if (!host) throw new Error(`No machine is running at ${address}.`);
    return host;
  }

  private async accept(socket: Socket): Promise<void> {
    const address = socket.localAddress ?? "";
    const host = this.find(address);
    if (!(host instanceof LightHost && host.answers)) {
      socket.resetAndDestroy();
      return;
    }
    this.connections.push(address);
    await host.serve(socket);
  }
}

async function mountTmpfs(folder: string): Promise<void> {
  await run("mount", ["--mkdir", "-t", "tmpfs", "-o", "mode=755", "rig", folder]);
}

function systemId(machine: RunningMachine): string {
  return machine.systemDiskId ?? machine.id;
}
