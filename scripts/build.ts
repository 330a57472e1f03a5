// Bundles the app, the library and each command. One file starts several times as fast as a tree of modules.
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { buildSync } from "esbuild";
import { bytecodePath, compileBundle } from "../cli/launch/bytecode";

const root = join(__dirname, "..");
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8")) as Record<string, object>;
/** These go into the bundles that use them. Other packages load from node_modules. */
const inlined = ["yaml", "valibot", "fastest-levenshtein", "unbash"];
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
  // The same code as modules, which lets unused parts drop out, and with no look at process.env for every token.
  alias: { yaml: "./node_modules/yaml/browser/index.js" },
  // A script that runs from bytecode cannot import().
  supported: { "dynamic-import": false },
  metafile: true,
  write: false,
});

/** Whole or not at all, since another command may be starting from the same folder. */
function put(path: string, content: string | Buffer, mode = 0o644): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, content, { mode });
  renameSync(`${path}.${process.pid}`, path);
}

/** V8's bytecode for every function of a bundle, so that a run compiles nothing. */
function bytecodeOf(path: string, text: string): Buffer {
  setFlagsFromString("--no-lazy");
  const script = compileBundle(path, text);
  // V8 takes the cache only under the flags with which it was written.
  setFlagsFromString("--lazy");
  return script.createCachedData();
}

for (const { path, text } of outputFiles) {
  if (basename(dirname(path)) === "bundles") put(bytecodePath(path), bytecodeOf(path, text));
  put(path, text, text.startsWith("#!") ? 0o755 : 0o644);
}
const licences = inlined.map((name) => {
  const folder = join(root, "node_modules", name);
  const file = readdirSync(folder).find((each) => each.startsWith("LICENSE")) ?? "LICENSE";
  return `${name}\n\n${readFileSync(join(folder, file), "utf8")}`;
});
put(join(root, "dist/THIRD-PARTY-LICENSES"), licences.join("\n\n"));
const sources = Object.keys(metafile.inputs).filter((path) => !path.includes("node_modules/"));
put(join(root, ".cache/build-sources"), sources.join("\n"));
