import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { join } from "node:path";
import { attempt, type Result, start, type Started } from "../process";
import { UserNamespace } from "./user-namespace";

/** Enough for sshd, sudo, file ownership and bind mounts. They count only in the host's own user namespace. */
const capabilities =
  "-all,+audit_write,+chown,+dac_override,+fowner,+fsetid,+kill,+setgid,+setuid,+sys_admin,+sys_chroot";
const hostPath = "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

export interface BootFolders {
  readonly root: string;
  readonly disks: string;
  readonly commands: string;
}

/** One confined host from power-on to power-off: a mount, process and host name namespace of its own. */
export class Boot {
  private readonly sessions = new Set<Socket>();

  private constructor(
    private readonly init: Started,
    private readonly pid: string,
  ) {}

  static async start({ root, disks, commands }: BootFolders, name: string): Promise<Boot> {
    const namespaces = ["--mount", "--uts", "--ipc", "--pid", "--kill-child"];
    const script = [join(__dirname, "boot.sh"), root, disks, commands, name.replace(/[^a-z\d.-]/gi, "-").slice(0, 63)];
    const users = await UserNamespace.create();
    const init = start("unshare", [...namespaces, "sh", ...script, capabilities, users.pid]);
    await Promise.race([once(init.child.stdout, "data"), init.result]);
    await users.release();
    const [, pid] = /^booted (\d+)/m.exec(init.output()) ?? [];
    if (!pid) throw new Error(`The test host ${name} did not boot:\n${init.output()}`);
    return new Boot(init, pid);
  }

  get ended(): Promise<unknown> {
    return this.init.result;
  }

  /** Hands a connection to a real sshd inside the host. */
  serve(socket: Socket): void {
    const sshd = spawn("nsenter", this.enter(["/usr/sbin/sshd", "-i", "-E", "/var/log/sshd.log"]), {
      stdio: [socket, socket, "ignore"],
    });
    this.sessions.add(socket);
    sshd.on("exit", () => {
      this.sessions.delete(socket);
      socket.destroy();
    });
  }

  exec(script: string): Promise<Result> {
    return attempt("nsenter", this.enter(["sh", "-c", script]));
  }

  dropSessions(): void {
    for (const socket of this.sessions) socket.end();
  }

  async powerOff(): Promise<void> {
    this.init.child.kill("SIGKILL");
    await this.ended;
  }

  private enter(command: readonly string[]): string[] {
    return [
      ...[`--target=${this.pid}`, "--user", "--mount", "--uts", "--ipc", "--pid"],
      ...["setpriv", "--bounding-set", capabilities, "env", "--ignore-environment", hostPath, ...command],
    ];
  }
}
