import type { Delivery, Destination } from "../../model/profile";
import { UserError } from "../../model/report";
import { propertiesPath } from "./files";
import { PropertiesFile } from "./properties";

/** ConfigParser's other spellings of its two booleans. */
function normalize(value: string): string {
  if (/^(?:true|yes|on|1)$/i.test(value)) return "True";
  return /^(?:false|no|off|0)$/i.test(value) ? "False" : value;
}

/** The user's other settings are theirs to change, so one that contradicts the cluster is only pointed out. */
function contradictions(file: string, theirs: PropertiesFile, ours: PropertiesFile): string[] {
  return ours.sections.flatMap((section) => {
    const written = new Map([...theirs.entries("DEFAULT"), ...theirs.entries(section)]);
    return [...ours.entries(section)]
      .filter(([key, value]) => normalize(written.get(key) ?? "") !== normalize(value))
      .map(
        ([key, value]) => `${file}: to match the cluster, write "${`${key} = ${value}`.trim()}" under [${section}].`,
      );
  });
}

/** Muster's files under `conf/`, and the user's own muchos.props with `[nodes]` and `proxy_hostname` updated. */
export function deliver(emitted: Readonly<Record<string, string>>, destination: Destination): Delivery {
  const file = destination.pathOf(propertiesPath);
  const content = destination.read(propertiesPath);
  if (!content) {
    throw new UserError(`${file} does not exist. Name a Muchos checkout, and copy muchos.props.example to that name.`);
  }
  const theirs = new PropertiesFile(file, content);
  if (!theirs.sections.includes("general")) {
    throw new UserError(`${file} has no [general] section. Start it from muchos.props.example.`);
  }
  const ours = new PropertiesFile(propertiesPath, Buffer.from(emitted[propertiesPath] ?? ""));
  const proxy = ours.entries("general").get("proxy_hostname");
  if (proxy === undefined) throw new UserError("The state holds no files for Muchos yet. Deploy first.");
  theirs.set("general", "proxy_hostname", proxy);
  theirs.replaceEntries("nodes", ours.entries("nodes"));
  const files = Object.fromEntries(Object.entries(emitted).filter(([path]) => path.startsWith("conf/")));
  return { files: { ...files, [propertiesPath]: theirs.content }, warnings: contradictions(file, theirs, ours) };
}
