import { DataResource } from "cdktf";
import { Construct } from "constructs";
import type { Cluster, Host } from "../../model/cluster";
import { staticNetwork } from "../../model/platforms/vsphere";
import { inlineConfig, pointerConfig } from "../../profiles/openshift4/ignition";
import { nodeKinds, roleOf } from "../../profiles/openshift4/nodes";
import { local, once, pin } from "../elements";
import { interpolate, literal, quoted, slot } from "../text";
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
  ignition(host: Host): string {
    const { ignition } = nodeKinds[roleOf(host)];
    if (ignition === "bootstrap") return quoted(pointerConfig(this.cluster, host, slot(bootstrapHash(this.cluster))));
    return quoted(inlineConfig(host, slot(`base64encode(${this.installerConfig(ignition)})`)));
  }

  /**
   * Remembers how the host's present machine began. Its conditions look at that memory, so they stop a plan that would
   * boot a new machine without Ignition or rename a live one, and never a plan for a cluster whose files are gone.
   */
  record(host: Host): DataResource {
    const { ignition } = nodeKinds[roleOf(host)];
    const identity = `${host.fqdn} (${roleOf(host)})`;
    const [isReadable, variable] =
      ignition === "bootstrap"
        ? [`${bootstrapHash(this.cluster)} != ""`, "openshift_bootstrap_sha512"]
        : [
            `nonsensitive(can(jsondecode(${this.installerConfig(ignition)}).ignition.version))`,
            `openshift_${ignition}_ignition`,
          ];
    const isAdopted = host.settings.adopt.id !== undefined && host.settings.generation === 0;

    const resource = pin(new DataResource(this, `${host.id}_first_boot`));
    resource.addOverride("input", { identity, has_ignition: isAdopted || interpolate(isReadable) });
    // The two things that replace a machine.
    resource.addOverride("triggers_replace", [host.settings.generation, staticNetwork(host)?.address ?? "dhcp"]);
    resource.addOverride("lifecycle", {
      ignore_changes: ["input"],
      postcondition: [
        {
          condition: interpolate("self.input.has_ignition"),
          error_message: `${host.name} cannot boot: no readable ${ignition}.ign. Put it in openshift4.installDirectory, or set the variable ${variable}.`,
        },
        {
          condition: interpolate(`self.input.identity == ${quoted(identity)}`),
          error_message: literal(
            `${slot("self.input.identity")} cannot become ${identity}: a node keeps its name and role. Undo the change or, for one host, also raise its generation.`,
          ),
        },
      ],
    });
    return resource;
  }
}
