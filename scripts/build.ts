// Bundles the app, the library and each command. One file starts several times as fast as a tree of modules.
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { buildSync } from "esbuild";

const root = join(__dirname, "..");
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8")) as Record<string, object>;
/** Every run needs these, so they go into the bundles. Other packages load from node_modules when used. */
const inlined = ["yaml", "valibot", "fastest-levenshtein"];
const packages = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });

const commands = readdirSync(join(root, "cli/commands")).map((file) => file.replace(/\.ts$/, ""));
const { outputFiles, metafile } = buildSync({
  absWorkingDir: root,
  entryPoints: {
    main: "cli/launch/main.ts",
    muster: "cli/index.ts",
    index: "index.ts",
    "bundles/main": "main.ts",
    ...Object.fromEntries(commands.map((name) => [`bundles/${name}`, `cli/commands/${name}.ts`])),
  },
  outdir: "dist",
  bundle: true,
  platform: "node",
  target: "node20",
  external: ["cdktf-muster", "cdktf-cli", ...packages.filter((name) => !inlined.includes(name))],
  metafile: true,
  write: false,
});

/** Whole or not at all, since another command may be starting from the same folder. */
function put(path: string, content: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, content, { mode: content.startsWith("#!") ? 0o755 : 0o644 });
  renameSync(`${path}.${process.pid}`, path);
}

for (const { path, text } of outputFiles) put(path, text);
const licences = inlined.map((name) => {
  const folder = join(root, "node_modules", name);
  const file = readdirSync(folder).find((each) => each.startsWith("LICENSE")) ?? "LICENSE";
  return `${name}\n\n${readFileSync(join(folder, file), "utf8")}`;
});
put(join(root, "dist/THIRD-PARTY-LICENSES"), licences.join("\n\n"));
const sources = Object.keys(metafile.inputs).filter((path) => !path.includes("node_modules/"));
put(join(root, ".cache/build-sources"), sources.join("\n"));
