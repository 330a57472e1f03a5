import { once } from "node:events";
import * as fs from "node:fs";
import { createServer, type Server, type Socket } from "node:net";
import { join } from "node:path";
import type { Faults } from "../faults";
import { run, succeeded } from "../process";
import type { RunningMachine, TestHosts } from "../stand-in";
import { Boot } from "./boot";
import { installCommands } from "./commands";
import { diskName, System } from "./system";
import { hostRootId } from "./user-namespace";

const rebootMilliseconds = 1000;

interface Host {
  machine: RunningMachine;
  readonly image: Partial<RunningMachine>;
  /** When it first answers, as `Date.now()`. */
  upAt: number;
  /** Absent until someone connects: a host that nobody visits costs nothing. */
  running?: Promise<{ system: System; boot: Boot }>;
}

/** Answers SSH for every machine that the stand-in has made, each in a confinement of its own. */
export class ConfinedHosts implements TestHosts {
  /** The address that each accepted connection dialled, oldest first. */
  readonly connections: string[] = [];
  private readonly hosts = new Map<string, Host>();
  private readonly systems = new Map<string, Promise<System>>();
  private readonly disks: string;
  private readonly commands: string;
  private readonly servers: Server[] = [];

  constructor(
    private readonly directory: string,
    private readonly faults: Faults,
    /** What the image of a machine that is made now holds, where its stand-in does not say. */
    private readonly image: () => Pick<RunningMachine, "imageUsers" | "imageHostKey">,
  ) {
    this.disks = join(directory, "disks");
    this.commands = join(directory, "commands");
    fs.mkdirSync(this.disks, { recursive: true });
    installCommands(this.commands);
  }

  /** Gives the disks a file system of their own, so that a move to one is a copy, as on a real host. */
  async start(): Promise<void> {
    await run("mount", ["-t", "tmpfs", "-o", "mode=755", "disks", this.disks]);
  }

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
    const host: Host = this.hosts.get(machine.id) ?? {
      machine,
      image: this.image(),
      upAt: Date.now() + 1000 * (this.faults.bootDelaySeconds ?? 0),
    };
    host.machine = machine;
    this.hosts.set(machine.id, host);
    for (const disk of machine.disks) {
      const folder = join(this.disks, diskName(disk));
      if (!fs.existsSync(folder)) {
        fs.mkdirSync(join(folder, "files"), { recursive: true });
        for (const path of [folder, join(folder, "files")]) fs.chownSync(path, hostRootId, hostRootId);
      }
      fs.writeFileSync(join(folder, "size"), `${disk.sizeGiB * 2 ** 30}\n`);
    }
    void host.running?.then(({ system }) => system.showDisks(host.machine.disks));
  }

  remove(machineId: string): void {
    void this.hosts.get(machineId)?.running?.then(({ boot }) => boot.powerOff());
    this.hosts.delete(machineId);
  }

  /** Runs a shell script as root at a machine's console, with no SSH, and returns its output. */
  async exec(address: string, script: string): Promise<string> {
    const { boot } = await this.powerOn(this.host(address));
    return succeeded(await boot.exec(script), script).stdout;
  }

  /** Cuts a machine's SSH connections, as a network fault would. */
  async dropSessions(address: string): Promise<void> {
    (await this.host(address).running)?.boot.dropSessions();
  }

  async stop(): Promise<void> {
    for (const server of this.servers) server.close();
    await Promise.all([...this.hosts.values()].map(async (host) => (await host.running)?.boot.powerOff()));
    this.hosts.clear();
    await run("umount", ["--lazy", this.disks]);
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
    if (!host || Date.now() < host.upAt || host.machine.name.match(this.faults.neverBoots ?? /(?!)/)) {
      socket.resetAndDestroy();
      return;
    }
    this.connections.push(address);
    (await this.powerOn(host)).boot.serve(socket);
  }

  private async powerOn(host: Host): Promise<{ system: System; boot: Boot }> {
    return (host.running ??= this.boot(host));
  }

  private async boot(host: Host): Promise<{ system: System; boot: Boot }> {
    const id = systemId(host.machine);
    const installed =
      this.systems.get(id) ??
      System.install(join(this.directory, `system-${this.systems.size}`), { ...host.image, ...host.machine });
    this.systems.set(id, installed);
    const system = await installed;
    system.showDisks(host.machine.disks);
    const boot = await Boot.start({ root: system.root, disks: this.disks, commands: this.commands }, host.machine.name);
    void boot.ended.then(() => {
      host.running = undefined;
      host.upAt = Date.now() + rebootMilliseconds;
    });
    return { system, boot };
  }
}

function systemId(machine: RunningMachine): string {
  return machine.systemDiskId ?? machine.id;
}
