import { toJsonSchema, type JsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import { mergeLayers } from "../model/layers";
import { settingsSchema } from "../model/schema";
import { declarationOf, type Level, type Schema } from "../model/setting";
import { catalog } from "../profiles";

/** One level's settings. Nothing is required of a level, since another may supply it. */
function levelSchema(schema: Schema, level: Level): JsonSchema {
  return toJsonSchema(schema, {
    errorMode: "ignore",
    overrideSchema({ valibotSchema, jsonSchema }) {
      const { description } = declarationOf(valibotSchema as Schema) ?? {};
      if (valibotSchema.type !== "object") return { ...jsonSchema, ...(description && { description }) };
      const entries = Object.entries((valibotSchema as v.ObjectSchema<Record<string, Schema>, undefined>).entries);
      const here = entries.filter(([, entry]) => declarationOf(entry)?.levels.includes(level) ?? true);
      const properties = Object.fromEntries(here.map(([key]) => [key, jsonSchema.properties?.[key] ?? {}]));
      return { type: "object", properties, additionalProperties: false };
    },
    // JSON Schema's patterns have no flags, so an editor would flag what `muster check` accepts.
    overrideAction: ({ valibotAction, jsonSchema }) =>
      (valibotAction as { requirement?: RegExp }).requirement?.flags
        ? { ...jsonSchema, pattern: undefined }
        : undefined,
  });
}

/** The file's JSON Schema for editors, with every platform's and profile's section. */
export function environmentJsonSchema(): object {
  const { platforms, profiles } = catalog;
  const schema = settingsSchema(platforms, profiles);
  const level = (name: Level, properties: object): object =>
    mergeLayers([{ ...levelSchema(schema, name), $schema: undefined }, { properties }]);
  const hosts = {
    type: "object",
    description: "Settings for single hosts, by number.",
    additionalProperties: level("host", {}),
  };
  const pools = {
    type: "object",
    description: "The pools of hosts, by name.",
    additionalProperties: level("pool", { hosts }),
  };
  const choice = (choices: readonly { name: string }[]): object => ({ enum: choices.map(({ name }) => name) });
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "Muster environment",
    ...level("top", { $schema: { type: "string" }, platform: choice(platforms), profile: choice(profiles), pools }),
    patternProperties: { "^x-": {} },
    required: ["platform", "profile"],
  };
}
