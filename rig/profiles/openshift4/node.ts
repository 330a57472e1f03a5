import { randomUUID } from "node:crypto";
import { once } from "node:events";
import * as http from "node:http";
import * as https from "node:https";
import { connect, createServer, type Server, type Socket } from "node:net";
import { pipeline } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { RunningMachine } from "../../stand-in";
import { fileIn, resolveConfigs } from "./ignition";
import { systemConfig } from "./installer";
import { clientRequest, isApproved, servingRequest, submit, type CertificateRequest } from "./requests";
import type { World } from "./world";

const retryMilliseconds = 400;

/** Plays one RHCOS machine: Ignition, then the ports and the kubelet of whatever role Ignition gave it. */
export class Node {
  role?: "bootstrap" | "master" | "worker";
  hasRegistered = false;
  private readonly address: string;
  private readonly label: string;
  private readonly power = new AbortController();

  constructor(
    private readonly world: World,
    private readonly machine: RunningMachine,
    /** While the bootstrap node runs, it grants the control plane's client requests itself. */
    private readonly isBootstrapping: () => boolean,
  ) {
    this.address = machine.addresses[0] ?? "";
    this.label = machine.name.split(".")[0] ?? "";
    this.boot().catch((error) => {
      if (!this.power.signal.aborted) console.error(`The stand-in node ${this.label} failed:`, error);
    });
  }

  powerOff(): void {
    this.power.abort();
    this.world.context.hosts.remove(this.machine.id);
  }

  private note(event: string): void {
    this.world.events.push(`${this.label} ${event}`);
  }

  /** Tries for as long as the machine has power, as Ignition and the kubelet do. */
  private async until<Found>(attempt: () => Found | Promise<Found>): Promise<NonNullable<Found>> {
    for (;;) {
      const found = await Promise.resolve(attempt()).catch(() => undefined);
      this.power.signal.throwIfAborted();
      if (found) return found;
      await sleep(retryMilliseconds);
    }
  }

  private async boot(): Promise<void> {
    const { world, machine, address } = this;
    const hasName = await world.bind.resolver.reverse(address).then(Boolean, () => false);
    this.note(hasName ? "powered on" : "powered on before its DNS records existed");
    const configs = await this.until(() => resolveConfigs(world, address, machine.userData ?? ""));
    const loginKeys = configs.flatMap(({ passwd }) => passwd?.users.flatMap((user) => user.sshAuthorizedKeys) ?? []);
    const name = (await fileIn(configs, "/etc/hostname"))?.trim() ?? "localhost";
    this.role = ((await fileIn(configs, "/etc/role")) ?? "bootstrap") as Node["role"];
    this.power.signal.throwIfAborted();
    world.context.hosts.put({ ...machine, loginKeys, imageUsers: ["core"] });
    this.note("booted");

    if (this.role === "bootstrap") return this.serveControlPlane();
    await this.join(name);
  }

  private async listen(server: Server, port: number): Promise<void> {
    const { signal } = this.power;
    signal.throwIfAborted();
    server.on("connection", (socket: Socket) => {
      const cut = (): void => void socket.destroy();
      signal.addEventListener("abort", cut);
      socket.on("close", () => signal.removeEventListener("abort", cut));
    });
    await once(server.listen({ host: this.address, port, signal }), "listening");
  }

  private async serveControlPlane(): Promise<void> {
    const { authority, domain, kubernetes, context, stalled } = this.world;
    const api = createServer((socket) => {
      if (stalled.has("api")) socket.destroy();
      else pipeline(socket, connect(kubernetes.port, "127.0.0.1"), socket, () => undefined);
    });
    await this.listen(api, 6443);
    const machineConfig = https.createServer(
      await authority.issue("/CN=mcs", [`api-int.${domain}`]),
      ({ url = "" }, response) =>
        response.end(systemConfig(context.publicKey, { "/etc/role": url.replace("/config/", "") })),
    );
    await this.listen(machineConfig, 22623);
  }

  private async obtain(wanted: CertificateRequest, needsApproval = true): Promise<https.ServerOptions> {
    const name = `csr-${this.label}-${randomUUID().slice(0, 5)}`;
    const { request, key } = needsApproval
      ? await submit(this.world, name, wanted)
      : await this.world.authority.request(wanted.subject);
    if (needsApproval) await this.until(() => isApproved(this.world, name));
    return { key, cert: await this.world.authority.sign(request) };
  }

  private async report(name: string, isReady: boolean): Promise<void> {
    const ready = { type: "Ready", status: isReady ? "True" : "False", message: isReady ? "ready" : "no CNI plugin" };
    const status = {
      conditions: [ready],
      addresses: [{ type: "InternalIP", address: this.address }],
      daemonEndpoints: { kubeletEndpoint: { Port: 10250 } },
    };
    await this.world.kubernetes.send("PATCH", `/api/v1/nodes/${name}/status`, { status });
  }

  private async join(name: string): Promise<void> {
    const { kubernetes, stalled } = this.world;
    await this.obtain(clientRequest(name), this.role === "worker" || !this.isBootstrapping());
    await kubernetes.put("/api/v1/nodes", { metadata: { name } });
    await this.report(name, false);
    if (this.role === "master") await this.serveControlPlane();
    this.hasRegistered = true;
    this.note("registered");

    const answer: http.RequestListener = (_, response) => response.end(this.label);
    const serving = await this.obtain(servingRequest(name, this.address));
    await this.listen(https.createServer(serving, answer), 10250);
    await this.until(() => !stalled.has("kubelet"));
    // A router: its health, and ingress.
    for (const port of [1936, 80, 443]) await this.listen(http.createServer(answer), port);
    await this.report(name, true);
    this.note("is ready");
  }
}
