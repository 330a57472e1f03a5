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

describe("two files that adopt one thing", () => {
  const id = "0f8fad5b-d9cb-469f-a165-70867728950e";
  const adopting = (server: string) =>
    lab({ pools: { db: { hosts: { 1: { adopt: { id: server }, openstack: { adopt: { bootVolume: "none" } } } } } } });
  const files = {
    "environments/a.yaml": adopting(id),
    "environments/b.yaml": adopting(id.toUpperCase()),
    "environments/c.yaml": adopting(id.replace("0", "1")),
  };

  it("are both left out of a synth", () => {
    const { muster, folder } = project(files);
    expect(muster(["synth"]).stderr).toMatch(
      /a.yaml:\d+:\d+ pools.db.hosts.1.adopt.id: environments\/b.yaml also adopts/,
    );
    const isMade = (name: string) => existsSync(join(folder, "cdktf.out/stacks", name, "cdk.tf.json"));
    expect(["a", "b", "c"].filter(isMade)).toEqual(["c"]);
  });

  it("fail a check of just one of them", () => {
    const { muster } = project(files);
    expect(["b", "environments/b.yaml", "c"].map((name) => muster(["check", name]).status)).toEqual([1, 1, 0]);
  });
});

it("warns of the examples' address range, and passes the file", () => {
  const { muster } = project({ "copied.yaml": lab(), "own.yaml": lab({ ssh: { allowFrom: ["198.18.4.0/24"] } }) });
  expect(muster(["check", "copied.yaml", "own.yaml"])).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/^copied.yaml:\d+:\d+ warning: ssh.allowFrom: .*documentation.*\n$/),
  });
});
