import { setTimeout as sleep } from "node:timers/promises";
import { join } from "node:path";
import { attempt, type Result } from "../../process";
import type { RunningMachine } from "../../stand-in";
import { Boot } from "../boot";
import type { Host, HostSite } from "../host";
import { UserNamespace } from "../user-namespace";
import { makeCgroup } from "../../cgroups";
import type { Network } from "./network";

const namespaces = ["--user", "--mount", "--uts", "--ipc", "--pid", "--net"];
/** What the kernel makes of a reboot inside a process namespace. */
const rebootSignal = "SIGHUP";

/** A systemd container with a network of its own. It boots as soon as its machine is powered on. */
export class RealHost implements Host {
  private isOn = true;
  private readonly namespace = UserNamespace.create("--net");
  /** The present boot, or the next one. Undefined once the host is off. */
  private boot: Promise<Boot | undefined>;

  constructor(
    public machine: RunningMachine,
    private readonly site: HostSite,
    private readonly network: Network,
  ) {
    this.boot = this.bootAfter(this.awaitPower());
  }

  update(machine: RunningMachine): void {
    this.machine = machine;
    this.follow().catch(console.error);
  }

  async exec(script: string): Promise<Result> {
    const boot = await this.boot;
    if (boot?.isRunning) return boot.exec(script);
    if ((await boot?.ended) === rebootSignal) return this.exec(script);
    throw new Error(`${this.machine.name} is powered off.`);
  }

  async dropSessions(): Promise<void> {
    const { pid } = await this.namespace;
    await attempt("nsenter", ["--net", "--target", pid, "ss", "--kill", "--tcp", "sport = :22"]);
  }

  async powerOff(): Promise<void> {
    this.isOn = false;
    const namespace = await this.namespace;
    await (await this.boot.catch(() => undefined))?.powerOff();
    await this.network.unplug(namespace.pid);
    await namespace.release();
  }

  private async follow(): Promise<void> {
    const [{ pid }, system] = await Promise.all([this.namespace, this.site.system()]);
    if (!this.isOn) return;
    system.showDisks(this.machine.disks);
    await this.network.plug(pid, this.machine.addresses);
  }

  private async awaitPower(): Promise<void> {
    await this.follow();
    while (this.isOn && !this.site.mayBoot()) await sleep(100);
  }

  private bootAfter(earlier: Promise<unknown>): Promise<Boot | undefined> {
    const boot = earlier.then(() => (this.isOn ? this.startBoot() : undefined));
    boot.catch(console.error);
    return boot;
  }

  private async startBoot(): Promise<Boot> {
    const [{ pid }, { root }] = await Promise.all([this.namespace, this.site.system()]);
    const script = [join(__dirname, "boot.sh"), root, this.site.disks, pid, await makeCgroup()];
    const boot = await Boot.start(this.machine.name, ["--mount", "sh", ...script], namespaces);
    void boot.ended.then((signal) => {
      if (signal === rebootSignal) this.boot = this.bootAfter(Promise.resolve());
    });
    return boot;
  }
}
