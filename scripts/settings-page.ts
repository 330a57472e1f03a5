import * as v from "valibot";
import { declaredEffect } from "../model/diff/settings";
import { settingsSchema } from "../model/schema";
import { listSettings, shapeOf, type DeclaredSetting, type Effect, type Schema } from "../model/setting";
import { template } from "../model/templates";
import { catalog } from "../profiles";

const effectWords: Record<Effect, string> = {
  nothing: "nothing",
  "new-hosts": "new hosts only",
  "in-place": "in place",
  restart: "restart",
  replace: "replace",
  delete: "delete",
};

function kindOf(schema: Schema): string {
  const shape = shapeOf(schema);
  if (shape.type === "picklist") return shape.options.map((option) => `\`${option}\``).join(", ");
  if (shape.type === "literal") return `\`${shape.literal}\``;
  if (shape.type === "union") return shape.options.map(kindOf).join(" or ");
  return {
    object: "mapping",
    record: "mapping",
    array: "list",
    string: "text",
    number: "number",
    boolean: "true or false",
    unknown: "any",
  }[shape.type];
}

function defaultOf(schema: Schema): string {
  const value: unknown = v.getDefault(schema);
  if (value === undefined) return ["optional", "literal"].includes(schema.type) ? "" : "required";
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return ["[]", "{}"].includes(text) ? "" : `\`${text}\``;
}

function row({ path, schema, declaration }: DeclaredSetting): string {
  if (!declaration) throw new Error(`The setting ${path} has no declaration.`);
  const exceptions = catalog.platforms.flatMap((platform) => {
    const effect = declaredEffect(platform, path, declaration.effect);
    return effect === declaration.effect ? [] : [`${platform.name}: ${effectWords[effect]}`];
  });
  const later = [effectWords[declaration.effect], ...exceptions].join("; ");
  const cells = [
    `\`${path.replace("*", "NAME")}\``,
    kindOf(schema),
    defaultOf(schema),
    declaration.levels.join(", "),
    later,
    declaration.description,
  ];
  return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
}

function section(title: string, settings: readonly DeclaredSetting[]): string[] {
  const header = [
    "| Setting | Value | Default | Stands at | Changing it later | Meaning |",
    "| --- | --- | --- | --- | --- | --- |",
  ];
  return settings.length > 0 ? [`## ${title}\n\n${[...header, ...settings.map(row)].join("\n")}\n`] : [];
}

/** The settings reference, in Markdown. */
export function settingsPage(): string {
  const common = listSettings(settingsSchema([], []));
  const own = (schema: Schema): DeclaredSetting[] =>
    listSettings(schema).filter(({ path }) => !common.some((each) => each.path === path));
  return [
    template("settings-reference.md"),
    ...section("Every platform and profile", common),
    ...catalog.platforms.flatMap((platform) =>
      section(`Platform ${platform.name}`, own(settingsSchema([platform], []))),
    ),
    ...catalog.profiles.flatMap((profile) => section(`Profile ${profile.name}`, own(settingsSchema([], [profile])))),
  ].join("\n");
}
