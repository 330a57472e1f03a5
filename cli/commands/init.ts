import { execSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { bindingsOf, readManifest, type Manifest } from "../../constructs/bindings";
import { sourceOf } from "../../model/project";
import { didYouMean, UserError } from "../../model/report";
import { packageRoot, template } from "../../model/templates";
import { requireCluster } from "../../profiles/environments";
import { onlyArgument, UsageError } from "../usage";

function findExample({ files }: Manifest, name: string | undefined): string {
  // From the package's list, since a checkout's folder also holds its user's own environments.
  const examples = files
    .filter((path) => path.startsWith("environments/"))
    .map((path) => sourceOf(join(packageRoot, path)));
  const names = examples.map((example) => example.name);
  const found = examples.find((example) => example.name === name);
  if (found) return found.file;
  throw new UsageError(
    name ? `There is no example "${name}". ${didYouMean(name, names)}` : `Choose an example: ${names.join(", ")}.`,
  );
}

/** Muster is on no registry, so the project carries this very copy, however it was installed. Returns its path. */
function vendorPackage(manifest: Manifest, project: string): string {
  const stage = mkdtempSync(join(tmpdir(), "muster-"));
  try {
    for (const path of [...manifest.files, "README.md", "LICENSE"]) {
      if (existsSync(join(packageRoot, path))) cpSync(join(packageRoot, path), join(stage, path), { recursive: true });
    }
    // The copy is built already, and has no source to build from.
    writeFileSync(join(stage, "package.json"), JSON.stringify({ ...manifest, scripts: undefined }, undefined, 2));
    const tarball = execSync("npm pack --loglevel=error", { cwd: stage, encoding: "utf8" }).trim();
    cpSync(join(stage, tarball), join(project, "vendor", tarball));
    return `vendor/${tarball}`;
  } finally {
    rmSync(stage, { recursive: true });
  }
}

function json(value: object): string {
  return `${JSON.stringify(value, undefined, 2)}\n`;
}

export function run(args: string[]): number {
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options: { example: { type: "string" } } });
  const project = onlyArgument(positionals, "folder");
  const manifest = readManifest();
  const example = findExample(manifest, values.example);
  const cluster = requireCluster(sourceOf(example));
  const tools = ["cdktf", "cdktf-cli", "constructs", "tsx"].map((name) => [name, manifest.devDependencies[name]]);
  const files = {
    [`environments/${cluster.name}.yaml`]: readFileSync(example, "utf8").replace(
      "$schema=../",
      `$schema=../node_modules/${manifest.name}/`,
    ),
    "main.ts": template("project/main.ts"),
    "tsconfig.json": template("project/tsconfig.json"),
    "README.md": template("project/README.md"),
    ".gitignore": template("project/gitignore"),
    ".gitattributes": template("project/gitattributes"),
    "cdktf.json": json({
      language: "typescript",
      app: "node --import tsx main.ts",
      projectId: randomUUID(),
      sendCrashReports: "false",
    }),
  };
  const taken = [...Object.keys(files), "package.json"].filter((path) => existsSync(join(project, path)));
  if (taken.length > 0) throw new UserError(`${project} already has ${taken.join(", ")}. Choose a new folder.`);

  const dependencies = {
    [manifest.name]: `file:${vendorPackage(manifest, project)}`,
    ...Object.fromEntries(tools),
    ...bindingsOf(cluster),
  };
  const scripts = { start: "muster synth", deploy: "muster deploy" };
  for (const [path, text] of Object.entries({
    ...files,
    "package.json": json({ private: true, scripts, dependencies }),
  })) {
    mkdirSync(dirname(join(project, path)), { recursive: true });
    writeFileSync(join(project, path), text);
  }
  console.log(`Made ${project}. In it, edit environments/${cluster.name}.yaml and run: npm install && npm start`);
  return 0;
}
