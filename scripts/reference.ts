// Writes the JSON Schema and the settings reference. With --check, fails if either is out of date.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../model/templates";
import { environmentJsonSchema } from "./json-schema";
import { settingsPage } from "./settings-page";

const files = {
  "environment.schema.json": `${JSON.stringify(environmentJsonSchema(), undefined, 2)}\n`,
  "docs/settings.md": settingsPage(),
};

for (const [path, text] of Object.entries(files)) {
  if (!process.argv.includes("--check")) writeFileSync(join(packageRoot, path), text);
  else if (readFileSync(join(packageRoot, path), "utf8") !== text) {
    console.error(`${path} is out of date. Run: npm run reference`);
    process.exitCode = 1;
  }
}
