import * as v from "valibot";
import { anywhere, section, setting, topOnly } from "../../model/setting";
import { flag, matching } from "../../model/values";

export const deploymentTypes = ["origin", "online", "enterprise"] as const;
export type DeploymentType = (typeof deploymentTypes)[number];

export const openshift3Settings = section("openshift3", {
  deploymentType: setting(
    topOnly,
    "new-hosts",
    v.optional(v.picklist(deploymentTypes), "origin"),
    "Chooses the installer's product, and the default login and AMI.",
  ),
  clusterId: setting(
    topOnly,
    "in-place",
    v.optional(matching(/^[a-z0-9](?:[a-z0-9-]*[a-z0-9])?$/i, "letters, digits and inner hyphens")),
    "Starts each host's name, and is the tag `clusterid`. Without it, the environment's name.",
  ),
  environment: setting(
    topOnly,
    "in-place",
    v.optional(matching(/^[\w.-]+$/, "letters, digits and _ . -"), "dev"),
    "The tag `environment`.",
  ),
  hyphenatedGroups: setting(
    topOnly,
    "nothing",
    v.optional(flag, false),
    "Spells groups as `tag_host-type_node`, which openshift-ansible's own AWS plays need and current Ansible warns of.",
  ),
  newNode: setting(
    anywhere,
    "nothing",
    v.optional(flag, false),
    "Lists a compute or infra host in `new_nodes` and `nodes_to_add`, for the installer's scale-up play. Remove it afterwards.",
  ),
});
