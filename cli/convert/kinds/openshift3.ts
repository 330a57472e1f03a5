// The ec2_* and os_* variables of openshift-ansible's AWS plays: a shell file, or vars.<type>.<cluster>.yml.
import { basename } from "node:path";
import { isImageId } from "../../../model/platforms/aws";
import { kindOf, type Kind } from "../../../profiles/openshift3/roles";
import { deploymentTypes } from "../../../profiles/openshift3/settings";
import {
  poolSources,
  readVariable,
  standardIops,
  topSources,
  type Source,
} from "../../../profiles/openshift3/variables";
import { isYamlFile, type Converter, type Files } from "../converter";
import { Scopes, type Entry } from "../entry";
import { readAnsible } from "../formats/ansible";
import { readShell } from "../formats/shell";
import { allowFrom, Blank, remarked, type Draft, type DraftMapping } from "../output";

/** The launcher's variable for each pool's count, and its default. */
const counts = {
  etcd: ["num_etcd", 0],
  master: ["num_masters", 1],
  compute: ["num_nodes", 2],
  infra: ["num_infra", 1],
} as const;
const leastGp3Iops = 3000;

function isAnsibleVariable({ place }: Entry): boolean {
  return isYamlFile(place.file);
}

function valueOf(entry: Entry, setting: string): Draft {
  if (entry.isList) return entry.texts();
  const text = entry.text();
  if (typeof text !== "string") return text;
  const { value, remedy } = readVariable(setting, text);
  if (remedy !== undefined) throw entry.fault(`cannot become ${setting}. ${remedy}`);
  return value as Draft;
}

/** The original sent IOPS for io1 alone, so a figure beside another type never applied. */
function iopsOf(vars: Scopes, variable: string): Draft {
  const [entry, type] = [vars.get(variable), vars.get(variable.replace(/iops$/, "type")).peek()];
  if (type === "io1" || type === "io2") return entry.integer() ?? standardIops;
  if (type === "gp3" && Number(entry.peek()) >= leastGp3Iops) return entry.integer();
  entry.skip("the original ignored it too, as the volume's type is not io1");
  return undefined;
}

/** The settings that the strongest variable of each source gives, as nested mappings. */
function settingsFrom(vars: Scopes, sources: readonly Source[]): DraftMapping {
  const settings: Record<string, Draft> = {};
  for (const {
    variables: [variable = ""],
    setting,
  } of sources) {
    const keys = setting.split(".");
    const parent = keys.slice(0, -1).reduce((outer, key) => (outer[key] ??= {}) as Record<string, Draft>, settings);
    parent[keys.at(-1) ?? ""] = setting.endsWith(".iops")
      ? iopsOf(vars, variable)
      : valueOf(vars.get(variable), setting);
  }
  return settings;
}

function imageOf(vars: Scopes): { image: Draft; imageOwner?: Draft } {
  const [name, id] = [vars.get("ec2_image_name"), vars.get("ec2_image")];
  // A name hides an id from the environment. As Ansible variables both had to match, and the id says more.
  if (name.isSet && !(id.isSet && isAnsibleVariable(id))) {
    id.skip("ec2_image_name wins over it, as in the original");
    return { image: name.text(), imageOwner: new Blank("the id of the account that owns this AMI, or self") };
  }
  name.skip("ec2_image names the AMI");
  const image = id.text();
  if (typeof image === "string" && !isImageId(image))
    throw id.fault("is not an AMI's id. Write one such as ami-0a1b2c3d.");
  return { image };
}

function pool(vars: Scopes, kind: Kind): DraftMapping {
  const [variable, standardCount] = counts[kind.name];
  return { count: vars.get(variable).integer() ?? standardCount, ...settingsFrom(vars, poolSources(kind)) };
}

function convert(files: Files): DraftMapping {
  // As in the original, an Ansible variable wins over the environment.
  const vars = new Scopes(files.toSorted((a, b) => Number(isAnsibleVariable(b)) - Number(isAnsibleVariable(a))));
  vars.skip("the AWS provider reads your credentials by itself", "AWS_ACCESS_KEY_ID", "AWS_PROFILE");
  const namePattern = new RegExp(`^vars\\.(${deploymentTypes.join("|")})\\.(.+)\\.ya?ml$`);
  const [, typeInName, clusterInName] =
    files.map(({ place }) => namePattern.exec(basename(place.file))).find(Boolean) ?? [];
  const deploymentType =
    valueOf(vars.get("deployment_type", "OS_DEPLOYMENT_TYPE"), "openshift3.deploymentType") ?? typeInName ?? "origin";
  const given = settingsFrom(vars, [
    ...topSources.filter(({ setting }) => setting.startsWith("aws.")),
    { variables: ["ec2_security_groups"], setting: "aws.securityGroups" },
  ]).aws as DraftMapping;
  const { image, imageOwner } = imageOf(vars);
  const kinds = Object.keys(counts).flatMap((name) => kindOf([name]) ?? []);

  return {
    platform: "aws",
    profile: "openshift3",
    image,
    size: vars.get("ec2_instance_type").text(),
    ssh: {
      user:
        deploymentType === "origin"
          ? remarked("centos", "first boot gives this name to any AMI's default user")
          : undefined,
      allowFrom,
    },
    aws: {
      ...given,
      region: given.region ?? "us-east-1",
      vpc: given.subnets ? undefined : remarked("default", "as in the original; without this line, Muster makes a VPC"),
      imageOwner,
    },
    openshift3: {
      deploymentType,
      clusterId: vars.get("cluster_id").text() ?? clusterInName,
      environment: vars.get("cluster_env").text(),
    },
    pools: Object.fromEntries(kinds.map((kind) => [kind.name, pool(vars, kind)])),
  };
}

export const openshift3: Converter = {
  heading: [
    "The original took each pool's count on its command line: check them below.",
    "What you left unset has Muster's default: a current AMI, m7i.large, gp3, and a key pair and groups of its own.",
  ],
  read: (file, text) => (isYamlFile(file) ? readAnsible(file, text) : readShell(file, text)),
  convert,
};
