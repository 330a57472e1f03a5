import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import type { Cluster, Host } from "../model/cluster";
import { attempt, type Result, succeeded } from "./process";

export interface InventoryHost {
  readonly host: Host;
  /** As deployed: a set's members and adopted machines have names that the file does not know. */
  readonly name: string;
  readonly address: string;
  readonly privateAddress: string;
}

/** The files that a deploy wrote, used as a person would use them. */
export class Emitted {
  constructor(
    readonly directory: string,
    private readonly cluster: () => Cluster,
  ) {}

  read(path: string): string {
    return readFileSync(join(this.directory, path), "utf8");
  }

  hosts(): InventoryHost[] {
    const listed = Object.entries<Record<string, string>>(
      parse(this.read("inventory.yaml"), { logLevel: "error" }).all.hosts,
    );
    return this.cluster().hosts.map((host, index) => {
      const [name = "", { ansible_host: address = "", private_ip: privateAddress = "" } = {}] = listed[index] ?? [];
      return { host, name, address, privateAddress };
    });
  }

  /** `hostId` is such as node_3. */
  host(hostId: string): InventoryHost {
    const found = this.hosts().find(({ host }) => host.id === hostId);
    if (!found) throw new Error(`The inventory has no host ${hostId}.`);
    return found;
  }

  trySsh(hostId: string, script: string): Promise<Result> {
    const options = ["-F", join(this.directory, "ssh_config"), "-oBatchMode=yes"];
    return attempt("ssh", [...options, this.host(hostId).name, script]);
  }

  /** Runs a script as the login user, through the emitted ssh_config, and returns its output, trimmed. */
  async ssh(hostId: string, script: string): Promise<string> {
    return succeeded(await this.trySsh(hostId, script), `ssh ${hostId} ${script}`).stdout.trim();
  }

  /** Runs `ansible all -m ping` on the emitted inventory, and returns the names that answered, sorted. */
  async ping(pattern = "all"): Promise<string[]> {
    const args = [pattern, "-m", "ping", "-i", join(this.directory, "inventory.yaml")];
    const env = { ANSIBLE_PIPELINING: "true", ANSIBLE_PYTHON_INTERPRETER: "/usr/bin/python3", ANSIBLE_TIMEOUT: "120" };
    const result = await attempt("ansible", args, { env });
    const answers = succeeded(result, "ansible").stdout.matchAll(/^(\S+) \| SUCCESS/gm);
    return [...answers].map(([, name = ""]) => name).sort();
  }
}
