import { Resource as NullResource } from "@cdktf/provider-null/lib/resource";
import type { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { withRole, type Cluster } from "../../model/cluster";
import { shellWord } from "../../model/formats";
import { template } from "../../model/templates";
import { domainOf, nodeAddress } from "../../profiles/openshift4/nodes";
import { openshift4Settings } from "../../profiles/openshift4/settings";
import { addressOf, local, once, pin } from "../elements";
import type { Logins } from "../logins";
import { interpolate, literal } from "../text";

export interface HelperStep {
  /** Files in templates/openshift4/lib that its script calls, besides `common`. */
  readonly uses?: readonly ("api" | "expiry" | "haproxy")[];
  /** The script's shell variables, as plain text that may hold slots. */
  readonly variables?: Readonly<Record<string, string | number>>;
  /** Bare expressions. The script finds each in the file `$PRIVATE.<name>`. */
  readonly secrets?: Readonly<Record<string, string>>;
  /** Attribute values. The step runs again when one changes. */
  readonly triggers: Readonly<Record<string, string>>;
  readonly after?: readonly TerraformResource[];
}

export function runAfter(resource: TerraformResource, earlier: readonly TerraformResource[]): void {
  if (earlier.length > 0) resource.dependsOn = [...(resource.dependsOn ?? []), ...earlier.map(addressOf)];
}

/** Runs scripts on the helper host. Everything happens there, because a remote worker has no tools and no route. */
export class Helper extends Construct {
  private readonly library = once((name) =>
    interpolate(local(this, `helper_${name}_functions`, literal(template(`openshift4/lib/${name}.sh`)))),
  );

  constructor(
    scope: Construct,
    id: string,
    readonly cluster: Cluster,
    private readonly logins: Logins,
  ) {
    super(scope, id);
  }

  /** `name` is the resource's logical id and, with hyphens, the name of its file in templates/openshift4/steps. */
  step(name: string, { uses = [], variables, secrets = {}, triggers, after = [] }: HelperStep): NullResource {
    const { helper, bootstrap } = openshift4Settings.of(this.cluster);
    const folder = `/run/muster-${name}`;
    const assignments = Object.entries({
      FOLDER: folder,
      DOMAIN: domainOf(this.cluster),
      PHASE: bootstrap,
      HELPER_ADDRESS: helper.address,
      CONTROL_PLANE_ADDRESSES: withRole(this.cluster.hosts, "control-plane").map(nodeAddress).join(" "),
      ...variables,
    }).map(([variable, value]) => literal(`${variable}=${shellWord(value)}`));
    const script = literal(template(`openshift4/steps/${name.replaceAll("_", "-")}.sh`));
    const inline = [...assignments, ...["common", ...uses].map(this.library), script];
    // In provisioners of their own, because Terraform hides all output of one that holds a secret.
    const uploads = Object.entries(secrets).map(([secret, expression]) => ({
      file: { content: interpolate(expression), destination: `${folder}/private.${secret}` },
    }));
    const expectSecrets = [`FOLDER=${folder}`, literal(template("openshift4/expect-secrets.sh"))];
    const sending = uploads.length > 0 ? [{ "remote-exec": { inline: expectSecrets } }, ...uploads] : [];

    const resource = pin(new NullResource(this, name, { triggers }));
    runAfter(resource, after);
    const { address, user, hostKey } = helper;
    const { timeoutSeconds } = this.cluster.settings.ssh;
    resource.addOverride("connection", this.logins.toOutsider({ address, user, hostKey, timeoutSeconds }));
    resource.addOverride("provisioner", [...sending, { "remote-exec": { inline } }]);
    return resource;
  }
}
