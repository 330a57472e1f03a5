import { TerraformVariable } from "cdktf";
import { Construct } from "constructs";
import { cloudConfig } from "../model/cloud-config";
import type { Cluster, Host, Variable } from "../model/cluster";
import { variablesOf } from "../model/variables";
import { builderOf, workloadOf } from "./builders";
import { addressOf, once, pin } from "./elements";
import { Files } from "./files";
import { Guard } from "./guard";
import { declarePublicKeys, makeLogins } from "./logins";
import type { FirstBoot, Machine } from "./machine";
import { Readiness } from "./readiness";
import { quoted, slot } from "./text";
import { TerraformData } from "./terraform-data";
import { withoutTokenTraces } from "./tracing";

export interface ClusterResourcesProps {
  readonly cluster: Cluster;
  /** Where a deploy writes the inventories, seen from the stack's folder. Without it, they are only an output. */
  readonly filesFolder?: string | undefined;
}

function declareVariable(scope: Construct, { name, description, secrecy, required }: Variable): void {
  const sensitive = secrecy === "none" ? undefined : true;
  const variable = pin(
    new TerraformVariable(scope, name, { type: "string", description, sensitive, default: required ? undefined : "" }),
  );
  if (secrecy === "ephemeral") variable.addOverride("ephemeral", true);
}

/** All of one cluster's resources. A stack holds one, because logical ids do not include the construct's path. */
export class ClusterResources extends Construct {
  readonly machines: readonly Machine[];
  readonly guard: Guard;
  /** Undefined with `readiness: false`. */
  readonly readiness: Readiness | undefined;
  readonly files: Files;

  constructor(scope: Construct, id: string, { cluster, filesFolder }: ClusterResourcesProps) {
    super(scope, id);
    const variables = new Construct(this, "variables");
    for (const variable of variablesOf(cluster)) declareVariable(variables, variable);
    const publicKeys = declarePublicKeys(this, cluster);
    const workload = workloadOf(cluster)?.start(new Construct(this, "workload"), cluster);

    const keyTexts = cluster.settings.ssh.publicKeys ?? [slot(`${publicKeys}[0]`)];
    const firstBoot = (host: Host): FirstBoot =>
      workload?.firstBoot(host) ?? { format: "cloud-init", expression: quoted(cloudConfig(cluster, host, keyTexts)) };
    const markers = new Construct(this, "generations");
    const generations = new Map(cluster.hosts.map((host) => [host.id, host.settings.generation]));
    const marker = once((hostId) =>
      addressOf(pin(new TerraformData(markers, `${hostId}_generation`, { input: generations.get(hostId) }))),
    );
    const context = { cluster, publicKeys, firstBoot, generationMarker: (host: Host): string => marker(host.id) };
    const builder = builderOf(cluster);
    this.machines = withoutTokenTraces(() => builder.machines(new Construct(this, "platform"), context));

    const logins = makeLogins(this, cluster, this.machines);
    workload?.finish(this.machines, logins);
    const machines = this.machines.filter(({ host }) => !workload?.waitsFor(host));
    const needsReadiness = cluster.settings.readiness && machines.length > 0;
    this.readiness = needsReadiness
      ? new Readiness(this, "readiness", { cluster, machines, logins, publicKeys })
      : undefined;
    this.guard = new Guard(this, "guard", { cluster, machines: this.machines, readiness: this.readiness });
    this.files = new Files(this, "files", { cluster, machines: this.machines, folder: filesFolder });
  }

  /** The machine of one host, to refer to or to override. */
  machine(pool: string, number: number): Machine {
    const found = this.machines.find(({ host }) => host.pool.name === pool && host.number === number);
    if (!found) throw new Error(`The pool "${pool}" has no host ${number}.`);
    return found;
  }
}
