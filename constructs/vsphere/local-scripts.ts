import { Construct } from "constructs";
import { template } from "../../model/templates";
import { local, pin } from "../elements";
import { TerraformData } from "../terraform-data";
import { interpolate, literal } from "../text";

/** Runs of one script from templates/vsphere on the machine that runs Terraform, for what the provider cannot do. */
export class LocalScripts extends Construct {
  private command: string | undefined;

  constructor(
    scope: Construct,
    id: string,
    private readonly script: string,
  ) {
    super(scope, id);
  }

  /** Runs once, and again when a trigger changes. Triggers and the environment's values are attribute values.
   * cdktf would lower the case of the environment's names. */
  run(
    id: string,
    triggers: readonly (string | number)[],
    environment: Readonly<Record<string, string>>,
  ): TerraformData {
    this.command ??= interpolate(
      local(this, this.script.replaceAll("-", "_"), literal(template(`vsphere/${this.script}.sh`))),
    );
    const provisioner = { type: "local-exec" as const, command: this.command, environment, quiet: true };
    return pin(new TerraformData(this, id, { triggersReplace: triggers, provisioners: [provisioner] }));
  }
}
