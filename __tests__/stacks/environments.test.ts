import {
  chmodSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { App, TerraformLocal, Lazy } from "cdktf";
import { packageRoot } from "../../model/templates";
import { ansible } from "../../profiles/ansible";
import { addEnvironments } from "../../stacks/environments";
import { exampleNames, exampleText, lab } from "../support/clusters";
import { project } from "../support/project";

describe("what can hold a secret is closed to other users", () => {
  const paths = ["state", "state/lab.tfstate", "state/lab.tfstate.backup", "cdktf.out/stacks/lab"];
  const open = (folder: string) => paths.filter((path) => statSync(join(folder, path)).mode & 0o077);

  it("before Terraform first runs", () => {
    const { muster, folder } = project({ "environments/lab.yaml": lab() });
    muster(["synth"]);
    expect(open(folder)).toEqual([]);
  });

  it("in a project that has a state and a plan already", () => {
    const old = { "state/lab.tfstate": "now", "state/lab.tfstate.backup": "before", "cdktf.out/stacks/lab/plan": "" };
    const { muster, folder } = project({ "environments/lab.yaml": lab(), ...old });
    for (const path of paths) chmodSync(join(folder, path), 0o755);
    muster(["synth"]);
    expect(open(folder)).toEqual([]);
    for (const [path, text] of Object.entries(old)) expect(readFileSync(join(folder, path), "utf8")).toBe(text);
  });
});

describe("a bug that one environment meets stops no other", () => {
  const bug = () => {
    throw new TypeError("a bug");
  };
  afterEach(() => {
    jest.restoreAllMocks();
    delete process.env.MUSTER_ENVIRONMENTS;
  });

  it.each(["ports", "inventory", "synth"] as const)("in %s", (stage) => {
    const { folder } = project({ "environments/a.yaml": lab(), "environments/b.yaml": lab({ profile: "kubernetes" }) });
    process.env.MUSTER_ENVIRONMENTS = join(folder, "environments");
    const printed = jest.spyOn(console, "error").mockImplementation(() => {});
    if (stage !== "synth") jest.spyOn(ansible, stage).mockImplementation(bug);
    const app = new App({ outdir: join(folder, "cdktf.out") });
    const { stacks } = addEnvironments(app);
    if (stage === "synth") new TerraformLocal(stacks[0]!, "late", Lazy.stringValue({ produce: bug }));
    app.synth();
    const manifest = JSON.parse(readFileSync(join(app.outdir, "manifest.json"), "utf8"));
    expect(Object.keys(manifest.stacks)).toEqual(["b"]);
    expect(existsSync(join(app.outdir, "stacks/b/cdk.tf.json"))).toBe(true);
    expect(printed.mock.calls).toEqual([[expect.stringMatching(/a\.yaml.*a bug/)]]);
  });
});

it("gives the same JSON from a checkout with CRLF line ends", () => {
  const synthesized = (convert: (text: string) => string) => {
    const files = exampleNames.map((name) => [`environments/${name}.yaml`, convert(exampleText(name))]);
    const { folder, run } = project(Object.fromEntries(files));
    for (const path of ["package.json", "dist", "templates"])
      cpSync(join(packageRoot, path), join(folder, path), { recursive: true });
    symlinkSync(join(packageRoot, "node_modules"), join(folder, "node_modules"));
    for (const path of readdirSync(join(folder, "templates"), { recursive: true, encoding: "utf8" })) {
      const file = join(folder, "templates", path);
      if (statSync(file).isFile()) writeFileSync(file, convert(readFileSync(file, "utf8")));
    }
    expect(run(process.execPath, ["dist/main.js"])).toMatchObject({ status: 0 });
    return exampleNames.map((name) => readFileSync(join(folder, "cdktf.out/stacks", name, "cdk.tf.json"), "utf8"));
  };
  expect(synthesized((text) => text.replaceAll("\n", "\r\n"))).toEqual(synthesized((text) => text));
}, 120_000);

it.each([".gitattributes", "templates/project/gitattributes"])(
  "keeps line ends under core.autocrlf with %s",
  (path) => {
    const { folder, run } = project({ ".gitattributes": readFileSync(join(packageRoot, path)), "step.sh": "a\nb\n" });
    for (const args of [["init"], ["add", "."], ["checkout-index", "--prefix=copy/", "step.sh"]])
      run("git", ["-c", "core.autocrlf=true", ...args]);
    expect(readFileSync(join(folder, "copy/step.sh"), "utf8")).toBe("a\nb\n");
  },
);
