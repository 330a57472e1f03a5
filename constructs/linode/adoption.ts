import type { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import type { Host } from "../../model/cluster";
import { tagsOf } from "../../model/platforms/linode/labels";
import { linodeSettings } from "../../model/platforms/linode/settings";
import { DataLinodeInstances } from "../../providers/linode/data-linode-instances";
import { addressOf, pin, RawBlocks } from "../elements";
import { interpolate, quoted } from "../text";
import type { SystemDisks } from "./disks";

export interface AdoptedParts extends SystemDisks {
  readonly instance: TerraformResource;
  readonly config: TerraformResource;
}

/** Imports a running Linode with its own disks and config, whose ids a look-up supplies. */
export class Adoption extends Construct {
  /** A bare expression for a list of that Linode. It is empty once the host has been rebuilt. */
  private readonly found: string;

  constructor(
    scope: Construct,
    private readonly host: Host,
    private readonly linodeId: string,
  ) {
    super(scope, `${host.id}_adoption`);
    const { region } = linodeSettings.of(host);
    const demand = (test: string, fault: string): object => ({
      condition: interpolate(`alltrue([for linode in self.instances : ${test}])`),
      error_message: `Linode ${linodeId} cannot be adopted as ${host.name}: ${fault}`,
    });
    const count = (list: string, test: string = "true"): string => `length([for it in linode.${list} : it if ${test}])`;
    const hasUsualParts = [
      `${count("config")} <= 1`,
      `${count("disk", 'it.filesystem != "swap"')} <= 1`,
      `${count("disk", 'it.filesystem == "swap"')} == min(1, ${count("disk")})`,
    ].join(" && ");
    const lookUp = pin(
      new DataLinodeInstances(this, `${host.id}_adopted`, { filter: [{ name: "id", values: [linodeId] }] }),
    );
    lookUp.addOverride("lifecycle.postcondition", [
      demand(`linode.region == "${region}"`, `it is not in ${region}. Change linode.region, or remove adopt.`),
      demand('linode.private_ip_address != ""', "it has no private address. Add one, and reboot it."),
      demand(hasUsualParts, "it needs one config, one root disk and one swap disk. Add or remove what differs."),
    ]);
    this.found = `${addressOf(lookUp)}.instances`;
  }

  /** A bare expression for the file's tags and those that the Linode has under other keys, so that none is erased. */
  get tags(): string {
    const list = (texts: readonly string[]): string => `[${texts.map(quoted).join(", ")}]`;
    const keys = list(tagsOf(this.host).map((tag) => tag.toLowerCase().split(":")[0] ?? ""));
    const others = `[for tag in flatten(${this.found}[*].tags) : tag if !contains(${keys}, split(":", lower(tag))[0])]`;
    return `concat(${list(tagsOf(this.host))}, ${others})`;
  }

  import({ instance, root, swap, config }: AdoptedParts): void {
    // A part that a killed deploy never made is not found, and is then created as usual.
    const part = (resource: TerraformResource, list: string, test: string = "true"): object => ({
      for_each: interpolate(`[for part in flatten(${this.found}[*].${list}) : part.id if ${test}]`),
      to: addressOf(resource),
      id: `${this.linodeId},${interpolate("each.value")}`,
    });
    new RawBlocks(this, "imports", {
      import: [
        { to: addressOf(instance), id: this.linodeId },
        part(root, "disk", 'part.filesystem != "swap"'),
        part(swap, "disk", 'part.filesystem == "swap"'),
        part(config, "config"),
      ],
    });
  }
}
