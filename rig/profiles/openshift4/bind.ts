import { randomBytes } from "node:crypto";
import { Resolver } from "node:dns/promises";
import { appendFileSync, writeFileSync } from "node:fs";
import { isIP } from "node:net";
import { join } from "node:path";
import type { Cluster } from "../../../model/cluster";
import { vsphereSettings } from "../../../model/platforms/vsphere";
import { dnsNames, forwardZone, renderRecords, reverseZone } from "../../../profiles/openshift4/dns";
import { openshift4Settings } from "../../../profiles/openshift4/settings";
import { run } from "../../process";
import type { RigContext } from "../../stand-in";
import { waitFor } from "../../wait";

const zoneHead = "$TTL 1\n@ SOA localhost. root.localhost. 1 60 60 60 1\n@ NS localhost.\n";

/** The real BIND, with the file's zones and TSIG key, wherever the file expects a DNS server. */
export class Bind {
  readonly secret = randomBytes(32).toString("base64");
  readonly resolver = new Resolver();
  private readonly zones: string[];

  private constructor(private readonly cluster: Cluster) {
    const reverse = dnsNames(cluster).flatMap(({ address }) => reverseZone(cluster, address) ?? []);
    this.zones = [...new Set([forwardZone(cluster), ...reverse])];
    this.resolver.setServers(["127.0.0.1"]);
  }

  static async start(context: RigContext, cluster: Cluster): Promise<Bind> {
    const bind = new Bind(cluster);
    const { server = "127.0.0.1" } = openshift4Settings.of(cluster).dns;
    if (!isIP(server)) appendFileSync("/etc/hosts", `127.0.0.1 ${server}\n`);
    const addresses = [server, ...cluster.hosts.flatMap((host) => vsphereSettings.of(host).nameservers)];
    for (const address of new Set(addresses.filter((each) => isIP(each) && !each.startsWith("127.")))) {
      await context.addAddress(address);
    }
    await context.daemon("named", ["-g", "-n", "1", "-c", bind.configure(context.directory)], { port: 53 });
    // It listens before its zones have loaded.
    for (const zone of bind.zones)
      await waitFor(`the zone ${zone}`, () => bind.resolver.resolveSoa(zone).catch(() => undefined));
    return bind;
  }

  /** Every A and PTR record, as "name type value". */
  async records(): Promise<string[]> {
    const listing = await run("dig", [
      "@127.0.0.1",
      "+noall",
      "+answer",
      ...this.zones.flatMap((zone) => [zone, "AXFR"]),
    ]);
    return [...listing.matchAll(/^(\S+)\s+\d+\s+IN\s+(A|PTR)\s+(\S+)$/gm)]
      .map((found) => found.slice(1).join(" "))
      .sort();
  }

  /** Runs a line of nsupdate's, as the zone's administrator. */
  async update(line: string): Promise<void> {
    await run("nsupdate", ["-y", `hmac-sha256:administrator:${this.secret}`], {
      input: `server 127.0.0.1\n${line}\nsend\n`,
    });
  }

  private configure(directory: string): string {
    const { server, port, tsig } = openshift4Settings.of(this.cluster).dns;
    const { keyName = "unused", algorithm } = tsig;
    // Where Muster makes no records, their owner has.
    const existing = server === undefined ? renderRecords(this.cluster).split("\n") : [];
    const zones = this.zones.map((zone) => {
      const own = existing.filter((record) => record.split(" ")[0]?.endsWith(`.${zone}.`));
      writeFileSync(join(directory, zone), `${zoneHead}${own.join("\n")}\n`);
      // The first grant is the one that the docs ask for.
      const policy = `grant ${keyName} subdomain ${zone}. A PTR; grant administrator zonesub ANY;`;
      return `zone "${zone}" { type primary; file "${zone}"; update-policy { ${policy} }; };`;
    });
    const path = join(directory, "named.conf");
    writeFileSync(
      path,
      `options {
        directory "${directory}"; pid-file none; session-keyfile none;
        ${[...new Set([53, port])].map((each) => `listen-on port ${each} { any; };`).join(" ")} listen-on-v6 { none; };
        recursion no; notify no; dnssec-validation no; allow-transfer { any; };
      };
      controls { };
      key "${keyName}" { algorithm ${algorithm}; secret "${this.secret}"; };
      key "administrator" { algorithm hmac-sha256; secret "${this.secret}"; };
      ${zones.join("\n")}\n`,
    );
    return path;
  }
}
