import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { ApiServer, type ApiServerOptions, type LoggedRequest } from "./api-server";
import { accepts } from "./dial";
import { run, start } from "./process";
import type { DaemonOptions, RigContext } from "./stand-in";
import { waitFor } from "./wait";

type Shared = Pick<
  RigContext,
  "environmentFile" | "settings" | "publicKey" | "hostKey" | "hosts" | "faults" | "certificate"
>;

/** The servers and daemons of one rig, so that they can all be stopped. */
export class Services {
  readonly requests: LoggedRequest[] = [];
  private readonly stops: (() => Promise<unknown>)[] = [];

  constructor(
    private readonly directory: string,
    private readonly shared: Shared,
    private readonly takeEffect: () => Promise<void>,
  ) {}

  /** A context with a folder of its own. */
  context(): RigContext {
    return {
      ...this.shared,
      directory: mkdtempSync(join(this.directory, "service-")),
      requests: this.requests,
      serve: (options) => this.serve(options),
      daemon: (command, args, options) => this.daemon(command, args, options),
      addAddress: async (address) => void (await run("ip", ["address", "replace", `${address}/32`, "dev", "lo"])),
      freePort,
    };
  }

  /** Starts a stand-in or a profile's services, to be stopped with the rest. */
  async start<Service extends { stop?(): Promise<void> }>(
    starter: (context: RigContext) => Promise<Service>,
  ): Promise<Service> {
    const service = await starter(this.context());
    this.stops.push(async () => service.stop?.());
    return service;
  }

  async stop(): Promise<void> {
    for (const stop of this.stops.splice(0).reverse()) await stop();
  }

  private async serve(options?: ApiServerOptions): Promise<ApiServer> {
    const server = await ApiServer.start(
      { ...this.shared, requests: this.requests, takeEffect: this.takeEffect },
      options,
    );
    this.stops.push(() => server.stop());
    return server;
  }

  private async daemon(command: string, args: readonly string[], options: DaemonOptions): Promise<void> {
    // In a process namespace of its own, one kill also ends the workers that it forks.
    const daemon = start("unshare", ["--pid", "--kill-child", command, ...args], { env: options.env });
    this.stops.push(() => (daemon.child.kill("SIGKILL"), daemon.result));
    await waitFor(`${command} to listen on port ${options.port}`, () => {
      if (daemon.child.exitCode !== null) throw new Error(`${command} stopped:\n${daemon.output().slice(-4000)}`);
      return accepts(options.host ?? "127.0.0.1", options.port);
    });
  }
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
