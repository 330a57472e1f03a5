// openshift-ansible's ec2_* and os_* environment variables, as settings.
import * as v from "valibot";
import { parse } from "yaml";
import { mergeLayers, valueAt, type Layer } from "../../model/layers";
import { aws, isImageId } from "../../model/platforms/aws";
import type { Overrides, Unresolved } from "../../model/profile";
import { settingsSchema } from "../../model/schema";
import { listSettings, shapeOf, type Schema } from "../../model/setting";
import { poolRoles } from "./defaults";
import { kindOf, type Kind } from "./roles";
import { openshift3Settings } from "./settings";

/** The variables that stand for one setting, strongest first. */
export interface Source {
  readonly variables: readonly string[];
  readonly setting: string;
}

export const topSources: readonly Source[] = [
  { variables: ["OS_DEPLOYMENT_TYPE"], setting: "openshift3.deploymentType" },
  { variables: ["ec2_region"], setting: "aws.region" },
  { variables: ["ec2_keypair"], setting: "aws.keyPair" },
  { variables: ["ec2_vpc_subnet"], setting: "aws.subnets" },
  { variables: ["ec2_assign_public_ip"], setting: "aws.publicIp" },
  { variables: ["ec2_image_name", "ec2_image"], setting: "image" },
];

export function poolSources({ name, hostType, disk }: Kind): Source[] {
  const pool = name === "compute" ? "node" : name;
  const volume = (prefix: string, path: string): Source[] =>
    Object.entries({ size: "sizeGiB", type: "type", iops: "aws.iops" }).map(([ending, setting]) => ({
      variables: [`${prefix}_${ending}`],
      setting: `${path}.${setting}`,
    }));
  return [
    { variables: [`ec2_${pool}_instance_type`, "ec2_instance_type"], setting: "size" },
    { variables: [`ec2_${pool}_security_groups`, "ec2_security_groups"], setting: "aws.securityGroups" },
    ...volume(`os_${hostType}_root_vol`, "rootDisk"),
    ...volume(`os_${disk}_vol`, `disks.${disk}`),
    ...(disk === "docker" ? [{ variables: ["os_docker_vol_ephemeral"], setting: "disks.docker.aws.ephemeral" }] : []),
  ];
}

function schemaOf(setting: string): Schema {
  const path = setting.replace(/^disks\.\w+/, "disks.*");
  const schema = v.object({ ...settingsSchema([aws], []).entries, openshift3: v.object(openshift3Settings.entries) });
  const declared = listSettings(schema).find((each) => each.path === path);
  if (!declared) throw new Error(`No setting is declared at ${path}.`);
  return declared.schema;
}

/** Lists are written as Ansible reads them: `['a', 'b']`, or `a,b`. Text that fits no form is left for the schema to refuse. */
function typed(text: string, schema: Schema): unknown {
  const { type } = shapeOf(schema);
  if (type === "number") return /^\d+$/.test(text) ? Number(text) : text;
  if (type === "boolean")
    return /^(?:true|yes|on|1)$/i.test(text) || (/^(?:false|no|off|0)$/i.test(text) ? false : text);
  if (type !== "array") return text;
  if (!text.startsWith("[")) return text.split(/\s*,\s*/);
  try {
    return parse(text, { schema: "failsafe", logLevel: "error" });
  } catch {
    return text;
  }
}

const typeHints: Readonly<Record<string, string>> = {
  number: "Write a whole number.",
  boolean: "Write true or false.",
  array: "Write a list such as ['a', 'b'].",
};

/** A variable's text as the value of a setting, or the remedy if it cannot be one. */
export function readVariable(setting: string, text: string): { value: unknown; remedy: string | undefined } {
  const schema = schemaOf(setting);
  const { output, issues: [issue] = [] } = v.safeParse(schema, typed(text, schema));
  const remedy =
    issue?.kind === "schema" ? (typeHints[shapeOf(schema).type] ?? `Write ${issue.expected}.`) : issue?.message;
  return { value: output, remedy };
}

/** What the original gave to a volume type that needs a figure. */
export const standardIops = 500;

function withDefaultIops(env: Unresolved["env"]): Unresolved["env"] {
  const needy = Object.keys(env).filter((name) => /^os_\w+_vol_type$/.test(name) && /^io[12]$/.test(env[name] ?? ""));
  const names = needy.map((name) => name.replace(/type$/, "iops"));
  return { ...env, ...Object.fromEntries(names.map((name) => [name, env[name] || String(standardIops)])) };
}

function layerWith(setting: string, value: unknown): Layer {
  return setting.split(".").reduceRight<unknown>((inner, key) => ({ [key]: inner }), value) as Layer;
}

/**
 * The file takes the place of the original's variables file: what it says wins, and a variable fills in the rest.
 * As there, a pool's own variable wins over a general value, whether the file or a variable gives that.
 */
export function applyVariables({ file, env: given }: Unresolved): Overrides | undefined {
  if (valueAt(file, ["aws", "readEnv"]) !== true) return undefined;
  const env = withDefaultIops(given);
  const layers: Layer[] = [];
  const faults = new Set<string>();
  const applied = new Map<string, string[]>();
  const outranked = new Map<string, string>();

  const apply = ({ variables, setting }: Source, pool?: string): void => {
    const variable = variables.find((name) => env[name]?.trim());
    if (variable === undefined) return;
    const text = env[variable]?.trim() ?? "";
    const path = pool === undefined ? setting : `pools.${pool}.${setting}`;
    const isPoolsOwn = pool !== undefined && variables.length > 1 && variable === variables[0];
    // A disk that is `removed` has no settings to take.
    const places = [path, ...(isPoolsOwn ? [] : [setting])].flatMap((place) => [
      place,
      place.replace(/(disks\.\w+).*/, "$1"),
    ]);
    const written = places.find((place, index) => {
      const value = valueAt(file, place.split("."));
      return index % 2 === 0 ? value !== undefined : value === "removed";
    });
    if (written !== undefined) return void outranked.set(variable, written);
    const { value, remedy } = readVariable(setting, text);
    if (remedy !== undefined || (variable === "ec2_image" && !isImageId(text))) {
      return void faults.add(
        `the variable ${variable}=${JSON.stringify(text)} cannot apply. ${remedy ?? "Write an AMI's id."}`,
      );
    }
    layers.push(layerWith(path, value));
    const assignment = `${variable}=${text}`;
    applied.set(assignment, [...(applied.get(assignment) ?? []), path]);
  };

  for (const source of topSources) apply(source);
  for (const [pool, roles] of poolRoles(file)) {
    const kind = kindOf(roles);
    for (const source of kind ? poolSources(kind) : []) apply(source, pool);
  }
  const notes = [
    ...[...applied].map(([assignment, paths]) => `${assignment} sets ${paths.join(", ")}`),
    ...[...outranked].map(([variable, place]) => `${variable} gives way to the file's ${place}`),
  ];
  return {
    layer: mergeLayers(layers),
    notes,
    faults: [...faults].map((message) => ({ setting: "aws.readEnv", message })),
  };
}
