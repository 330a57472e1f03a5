import { TerraformVariable } from "cdktf";
import { Construct } from "constructs";
import type { Cluster, Host, Variable } from "../model/cluster";
import { variablesOf } from "../model/variables";
import { builderOf, workloadOf } from "./builders";
import { addressOf, once, pin } from "./elements";
import { Files } from "./files";
import { FirstBoots } from "./first-boot";
import { Guard } from "./guard";
import { LoginKeys } from "./login-keys";
import { Logins } from "./logins";
import type { FirstBoot, Machine } from "./machine";
import { Readiness } from "./readiness";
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
    const { publicKeys } = new LoginKeys(this, "keys", cluster);
    const workload = workloadOf(cluster)?.start(new Construct(this, "workload"), cluster);

    const markers = new Construct(this, "generations");
    const generations = new Map(cluster.hosts.map((host) => [host.id, host.settings.generation]));
    const marker = once((hostId) =>
      addressOf(pin(new TerraformData(markers, `${hostId}_generation`, { input: generations.get(hostId) }))),
    );
    const generationMarker = (host: Host): string => marker(host.id);
    const firstBoots = new FirstBoots(this, "first-boots", { cluster, publicKeys, workload, generationMarker });
    const context = {
      cluster,
      publicKeys,
      generationMarker,
      firstBoot: (host: Host): FirstBoot => firstBoots.of(host),
    };
    const builder = builderOf(cluster);
    this.machines = withoutTokenTraces(() => builder.machines(new Construct(this, "platform"), context));

    const logins = new Logins(this, "logins", { cluster, machines: this.machines });
    const installed = workload?.finish(this.machines, logins);
    const machines = this.machines.filter(({ host }) => !workload?.waitsFor(host));
    const needsReadiness = cluster.settings.readiness && machines.length > 0;
    this.readiness = needsReadiness
      ? new Readiness(this, "readiness", { cluster, machines, logins, publicKeys, restartsFor: builder.restartsFor })
      : undefined;
    this.guard = new Guard(this, "guard", { cluster, machines: this.machines, readiness: this.readiness, installed });
    this.files = new Files(this, "files", { cluster, machines: this.machines, logins, folder: filesFolder });
  }

  /** The machine of one host, to refer to or to override. */
  machine(pool: string, number: number): Machine {
    const found = this.machines.find(({ host }) => host.pool.name === pool && host.number === number);
    if (!found) throw new Error(`The pool "${pool}" has no host ${number}.`);
    return found;
  }
}
