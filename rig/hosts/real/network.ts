import { writeFile } from "node:fs/promises";
import ipaddr from "ipaddr.js";
import { run } from "../../process";
import type { Firewall } from "../../stand-in";
import { nftablesRules } from "./nftables";

/** The sealed namespace answers for every address that no host has, so any will do. */
const gateway = "198.19.251.1";

/** Where the real hosts stand, as the rig's stand-in and file say at present. */
export interface Surroundings {
  firewalls(): Promise<readonly Firewall[]>;
  /** The address from which Terraform, ssh and Ansible dial. */
  operatorAddress(): string;
}

/** Joins each real host to the sealed namespace by a veth pair. All their traffic is routed, and filtered, there. */
export class Network {
  /** Each host's addresses, by the process that holds its network namespace. */
  private readonly plugged = new Map<string, readonly string[]>();
  private queue: Promise<unknown> = Promise.resolve();
  private applied = { rules: "", operator: "" };

  constructor(private readonly surroundings: Surroundings) {}

  /** Call again whenever the addresses may have changed. */
  plug(pid: string, addresses: readonly string[]): Promise<void> {
    return this.inTurn(async () => {
      const before = this.plugged.get(pid);
      if (before?.join() === addresses.join()) return;
      await this.apply();
      if (!before) await addLink(pid);
      const gone = (before ?? []).filter((address) => !addresses.includes(address));
      await ip(hostCommands(addresses, gone), pid);
      this.plugged.set(pid, addresses);
      const others = [...this.plugged.values()].flat();
      const unused = gone.filter((address) => !others.includes(address));
      await ip([...unused.map((address) => `route del ${address} table local`), ...this.routesTo(pid)]);
    });
  }

  unplug(pid: string): Promise<void> {
    return this.inTurn(async () => {
      if (this.plugged.delete(pid)) await ip([`link del rig${pid}`]);
    });
  }

  /** Catches up with the stand-in's rules and the operator's address. */
  follow(): Promise<void> {
    return this.inTurn(async () => {
      if (this.plugged.size > 0) await this.apply();
    });
  }

  private async apply(): Promise<void> {
    const before = this.applied;
    const rules = nftablesRules(await this.surroundings.firewalls());
    this.applied = { rules, operator: this.surroundings.operatorAddress() };
    if (rules !== before.rules) await nft(rules);
    if (this.applied.operator !== before.operator)
      await ip([...this.plugged.keys()].flatMap((pid) => this.routesTo(pid)));
  }

  /** In the table that makes every address local, where the longer prefix wins. */
  private routesTo(pid: string): string[] {
    const route = `dev rig${pid} table local src ${this.applied.operator}`;
    return (this.plugged.get(pid) ?? []).map((address) => `route replace unicast ${address} ${route}`);
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => undefined);
    return done;
  }
}

async function addLink(pid: string): Promise<void> {
  await ip([
    `link add rig${pid} type veth peer name eth0 netns ${pid}`,
    // With no address of its own, the link leaves the namespace with nothing but loopback's.
    `link set rig${pid} addrgenmode none`,
    `link set rig${pid} up`,
  ]);
  await writeFile(`/proc/sys/net/ipv4/conf/rig${pid}/forwarding`, "1");
  await ip(["link set lo up", "link set eth0 addrgenmode none", "link set eth0 up"], pid);
}

/** A host dials a public address from its public one, and anything else from its private one. */
function hostCommands(addresses: readonly string[], gone: readonly string[]): string[] {
  const usual = addresses.find((address) => ipaddr.parse(address).range() === "private") ?? addresses[0];
  const route = (range: string, source: string): string =>
    `route replace ${range} via ${gateway} dev eth0 onlink src ${source}`;
  return [
    ...addresses.map((address) => `address replace ${address}/32 dev eth0`),
    ...gone.map((address) => `address del ${address}/32 dev eth0`),
    ...addresses.toReversed().map((address) => route(`${parseInt(address)}.0.0.0/8`, address)),
    ...(usual ? [route("default", usual)] : []),
  ];
}

/** In a host's network, or without `pid` in the sealed namespace's. */
async function ip(commands: readonly string[], pid = String(process.pid)): Promise<void> {
  await run("nsenter", ["--net", "--target", pid, "ip", "-batch", "-"], { input: `${commands.join("\n")}\n` });
}

async function nft(rules: string): Promise<void> {
  await run("nft", ["--file", "-"], { input: rules });
}
