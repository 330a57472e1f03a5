import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { join } from "node:path";
import type { Result } from "../../process";
import type { RunningMachine } from "../../stand-in";
import { Boot } from "../boot";
import type { Host, HostSite } from "../host";
import { hostNameOf } from "../system";
import { UserNamespace } from "../user-namespace";

/** Enough for sshd, sudo, file ownership and bind mounts. They count only in the host's own user namespace. */
const capabilities =
  "-all,+audit_write,+chown,+dac_override,+fowner,+fsetid,+kill,+setgid,+setuid,+sys_admin,+sys_chroot";
const entry = ["--user", "--mount", "--uts", "--ipc", "--pid", "setpriv", "--bounding-set", capabilities];
const rebootMilliseconds = 1000;

/** A confined root folder with no init system, which shares the sealed namespace's network. */
export class LightHost implements Host {
  private readonly sessions = new Set<Socket>();
  private downUntil = 0;
  /** Absent until someone visits: a host that nobody visits costs nothing. */
  private boot?: Promise<Boot>;

  constructor(
    public machine: RunningMachine,
    private readonly site: HostSite,
    /** The folder that it sees as /usr/local/sbin. */
    private readonly commands: string,
  ) {}

  get answers(): boolean {
    return Date.now() >= this.downUntil && this.site.mayBoot();
  }

  update(machine: RunningMachine): void {
    this.machine = machine;
    if (this.boot) void this.site.system().then((system) => system.showDisks(this.machine.disks));
  }

  /** Hands a connection to a real sshd inside the host. */
  async serve(socket: Socket): Promise<void> {
    const command = (await this.booted()).enter("/usr/sbin/sshd", "-i", "-E", "/var/log/sshd.log");
    this.sessions.add(socket);
    spawn("nsenter", command, { stdio: [socket, socket, "ignore"] }).on("exit", () => {
      this.sessions.delete(socket);
      socket.destroy();
    });
  }

  async exec(script: string): Promise<Result> {
    return (await this.booted()).exec(script);
  }

  async dropSessions(): Promise<void> {
    for (const socket of this.sessions) socket.end();
  }

  async powerOff(): Promise<void> {
    await (await this.boot)?.powerOff();
  }

  private booted(): Promise<Boot> {
    return (this.boot ??= this.startBoot());
  }

  private async startBoot(): Promise<Boot> {
    const [system, users] = await Promise.all([this.site.system(), UserNamespace.create()]);
    system.showDisks(this.machine.disks);
    const args = [
      ...["--mount", "--uts", "--ipc", "--pid", "--kill-child", "sh", join(__dirname, "boot.sh")],
      ...[system.root, this.site.disks, this.commands, hostNameOf(this.machine), capabilities, users.pid],
    ];
    const boot = await Boot.start(this.machine.name, args, entry).finally(() => users.release());
    void boot.ended.then(() => {
      this.boot = undefined;
      this.downUntil = Date.now() + rebootMilliseconds;
    });
    return boot;
  }
}
