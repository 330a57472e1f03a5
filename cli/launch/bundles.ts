import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { runBundle } from "./bytecode";

/* eslint-disable @typescript-eslint/no-require-imports -- what is not needed must not load */

// This file runs from dist/.
const root = join(__dirname, "..");

/** In a checkout, an edit to the source must never be missed. An installed package has no list of sources. */
function rebuildIfEdited(): void {
  const list = join(root, ".cache/build-sources");
  if (!existsSync(join(root, "scripts/build.ts"))) return;
  const changedAt = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.ctimeMs;
  const builtAt = changedAt(list);
  const isFresh =
    builtAt &&
    readFileSync(list, "utf8")
      .split("\n")
      .every((path) => (changedAt(join(root, path)) ?? Infinity) <= builtAt);
  if (isFresh) return;
  const { execFileSync } = require("node:child_process") as typeof import("node:child_process");
  execFileSync(process.execPath, ["--import", "tsx", "scripts/build.ts"], {
    cwd: root,
    stdio: ["ignore", "ignore", "inherit"],
  });
}

export function loadBundle(name: string): unknown {
  rebuildIfEdited();
  return runBundle(join(__dirname, "bundles", `${name}.js`));
}
