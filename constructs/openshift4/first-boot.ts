import type { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { isAsAdopted, type Cluster, type Host } from "../../model/cluster";
import { staticNetwork } from "../../model/platforms/vsphere";
import { inlineConfig, pointerConfig } from "../../profiles/openshift4/ignition";
import { identityOf, nodeKinds, roleOf } from "../../profiles/openshift4/nodes";
import { addressOf, local, once, pin } from "../elements";
import type { HostKey } from "../machine";
import { TerraformData } from "../terraform-data";
import { interpolate, quoted, slot } from "../text";
import { bootstrapHash, readInput } from "./inputs";

/** What each node is given once, at its first boot, and keeps for life. */
export class FirstBoots extends Construct {
  private readonly installerConfig = once((name) => {
    const input = readInput(this.cluster, `openshift_${name as "master" | "worker"}_ignition`);
    return local(this, `${name}_ignition`, interpolate(input));
  });

  constructor(
    scope: Construct,
    id: string,
    private readonly cluster: Cluster,
  ) {
    super(scope, id);
  }

  /** A bare expression. */
  ignition(host: Host, hostKey: HostKey | undefined): string {
    const identity = { host, hostKeyBase64: hostKey && slot(`base64encode(${hostKey.privateKey})`) };
    const { ignition } = nodeKinds[roleOf(host)];
    if (ignition === "bootstrap")
      return quoted(pointerConfig(this.cluster, identity, slot(bootstrapHash(this.cluster))));
    return quoted(inlineConfig(identity, slot(`base64encode(${this.installerConfig(ignition)})`)));
  }

  /**
   * Ties a machine to a record of how it began. The record's condition looks at what was true then, so it stops a plan
   * that would boot a new machine without Ignition, and never a plan for a running cluster whose files are gone.
   */
  record(host: Host, machine: TerraformResource): void {
    if (isAsAdopted(host)) return;
    const { ignition } = nodeKinds[roleOf(host)];
    const [isReadable, variable] =
      ignition === "bootstrap"
        ? [`${bootstrapHash(this.cluster)} != ""`, "openshift_bootstrap_sha512"]
        : [
            `nonsensitive(can(jsondecode(${this.installerConfig(ignition)}).ignition.version))`,
            `openshift_${ignition}_ignition`,
          ];
    const errorMessage = `${host.name} cannot boot: no readable ${ignition}.ign. Put it in openshift4.installDirectory, or set the variable ${variable}.`;
    const record = pin(
      new TerraformData(this, `${host.id}_first_boot`, {
        input: { has_ignition: interpolate(isReadable) },
        triggersReplace: [identityOf(host), staticNetwork(host)?.address ?? "dhcp", host.settings.generation],
        lifecycle: {
          ignoreChanges: ["input"],
          postcondition: [{ condition: interpolate("self.input.has_ignition"), errorMessage }],
        },
      }),
    );
    const { replaceTriggeredBy = [] } = machine.lifecycle ?? {};
    machine.lifecycle = { ...machine.lifecycle, replaceTriggeredBy: [...replaceTriggeredBy, addressOf(record)] };
  }
}
