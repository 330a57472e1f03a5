import { existsSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { limits } from "../../model/limits";
import { lab } from "../support/clusters";
import { project } from "../support/project";

it("reports every broken file with its place, exits 1, and still synthesizes the others", () => {
  const { muster, folder } = project({
    "environments/good.yaml": lab(),
    "environments/empty.yaml": "",
    "environments/typo.yml": lab({ imgae: "x" }),
  });
  for (const command of ["check", "synth"]) {
    const { status, stderr } = muster([command]);
    expect(status).toBe(1);
    expect(stderr).toMatch(
      /^environments\/empty.yaml:1:1 the file is empty.*\nenvironments\/typo.yml:\d+:1 imgae: unknown setting/,
    );
    expect(stderr).not.toMatch(/^\s+at /m);
  }
  expect(
    ["good", "empty", "typo"].map((name) => existsSync(join(folder, "cdktf.out/stacks", name, "cdk.tf.json"))),
  ).toEqual([true, false, false]);
});

it("leaves no old JSON behind for a file that has since broken", () => {
  const { muster, write, folder } = project({ "environments/lab.yaml": lab() });
  expect(muster(["synth"]).status).toBe(0);
  write("environments/lab.yaml", "");
  muster(["synth"]);
  expect(existsSync(join(folder, "cdktf.out/stacks/lab/cdk.tf.json"))).toBe(false);
});

it("shows the same cluster for a BOM, a .yml ending and JSON", () => {
  const { muster } = project({
    "a/lab.yaml": lab(),
    "b/lab.yml": `\ufeff${stringify(lab())}`,
    "c/lab.json": JSON.stringify(lab()),
  });
  const [clean, ...others] = ["a/lab.yaml", "b/lab.yml", "c/lab.json"].map(
    (file) => muster(["show", file, "--json"]).stdout,
  );
  expect(JSON.parse(clean!).hosts).toHaveLength(1);
  expect(others).toEqual([clean, clean]);
});

it.each([
  ["UTF-16", Buffer.from(`\ufeff${stringify(lab())}`, "utf16le"), "Save it as UTF-8"],
  ["too large", "#".repeat(limits.fileBytes + 1), "larger than the limit"],
])("names the cause when a file is %s", (_, content, message) => {
  expect(project({ "lab.yaml": content }).muster(["check", "lab.yaml"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(message),
  });
});

it("refuses two files that would share one state", () => {
  const { status, stderr } = project({ "environments/lab.yaml": lab(), "environments/lab.yml": lab() }).muster([
    "check",
  ]);
  expect([status, stderr]).toEqual([1, expect.stringContaining("would share one state")]);
});

it("warns of a state that has resources and no file", () => {
  const { muster } = project({
    "environments/new.yaml": lab(),
    "state/old.tfstate": '{"resources": [{}]}',
    "state/gone.tfstate": '{"resources": []}',
  });
  expect(muster(["check"]).stderr.match(/state\/\w+/g)).toEqual(["state/old"]);
});

it.each([[["check", "none.yaml"]], [["show"]], [["show", "nope"]], [["check", "--what"]], [["frobnicate"]]])(
  "answers %j with a message and exit 1",
  (args) => {
    const { status, stderr } = project({ "environments/lab.yaml": lab() }).muster(args);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/\w/)]);
    expect(stderr).not.toMatch(/^\s+at /m);
  },
);
