import * as v from "valibot";
import { anywhere, group, section, setting, topOnly } from "../../setting";
import { cidr, flag, freeText, integer, matching } from "../../values";

const fieldName = matching(/^[a-z_]\w*$/i, "a field name of letters, digits and _");

export const linodeSettings = section("linode", {
  region: setting(
    topOnly,
    "delete",
    matching(/^[a-z][a-z0-9-]*$/, "a region's id, such as us-ord"),
    "The region's id, such as `us-ord`. A change replaces every host and volume.",
  ),
  vpcRange: setting(
    topOnly,
    "replace",
    v.optional(cidr),
    "Puts the hosts in a VPC of their own with this range, so that none waits for another. Without it, private addresses come from the range that the region shares.",
  ),
  labelPrefix: setting(
    anywhere,
    "new-hosts",
    v.optional(matching(/^(?:[a-z][\w.-]*)?$/i, "letters, digits and - _ . starting with a letter")),
    "Goes before a host's name to make its label, which must be unique in the account. Without it, the environment's name and a hyphen, unless the host's name starts with those; with `nomad`, nothing.",
  ),
  metadata: setting(
    anywhere,
    "new-hosts",
    v.optional(flag, true),
    "Delivers cloud-init's data through the Metadata service. Write `false` in a region that lacks the service.",
  ),
  encryption: setting(
    anywhere,
    "new-hosts",
    v.optional(flag, true),
    "Encrypts a host's own disks and its volumes. Write `false` in a region that cannot.",
  ),
  rootPassword: setting(
    anywhere,
    "new-hosts",
    v.optional(flag, false),
    "Gives root the password in the variable `linode_root_password`, which the state then holds. Otherwise root gets a random one that is kept nowhere.",
  ),
  stackScript: group({
    id: setting(
      anywhere,
      "new-hosts",
      v.optional(integer(1)),
      "A StackScript that runs at first boot. Readiness does not wait for it. Without it, none runs.",
    ),
    fields: setting(anywhere, "new-hosts", v.optional(v.record(fieldName, freeText), {}), "The values of its fields."),
    secretFields: setting(
      anywhere,
      "new-hosts",
      v.optional(v.array(fieldName), []),
      "Fields whose values come from the variables `linode_stackscript_<field>`, which the state then holds.",
    ),
  }),
  uaPrefix: setting(
    topOnly,
    "nothing",
    v.optional(matching(/^[ -~]+$/, "one line of ASCII text")),
    "Goes before the User-Agent of each API call. Without it, `LINODE_UA_PREFIX`, if set.",
  ),
});

export const rootPasswordVariable = "linode_root_password";

export function secretFieldVariable(field: string): string {
  return `linode_stackscript_${field}`;
}
