import { renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { lab } from "../support/clusters";
import { project } from "../support/project";

const nodes = (count: number) => lab({ pools: { node: { count } } });

function commit({ run }: ReturnType<typeof project>) {
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  for (const args of [["init"], ["add", "."], [...author, "commit", "-m", "edit"]])
    expect(run("git", args).status).toBe(0);
}

function committed() {
  const made = project({ "environments/lab.yaml": nodes(2), "environments/same.yaml": lab() });
  commit(made);
  return made;
}

const since = ({ muster }: ReturnType<typeof project>) => {
  const { status, stdout } = muster(["diff", "--since", "HEAD", "--json"]);
  return { status, environments: JSON.parse(stdout).environments };
};
const losesNode2 = { status: 2, environments: [{ name: "lab", hosts: [{ host: "lab-node-2", action: "deleted" }] }] };

it("exits 0 when nothing is destroyed, 2 when something is, and 1 for a broken file", () => {
  const { muster } = project({ "two/lab.yaml": nodes(2), "three/lab.yaml": nodes(3), "bad/lab.yaml": "" });
  const pairs = [
    ["two", "three"],
    ["three", "two"],
    ["two", "bad"],
  ];
  expect(pairs.map((pair) => muster(["diff", ...pair.map((name) => `${name}/lab.yaml`)]).status)).toEqual([0, 2, 1]);
});

it("compares the working files with a commit, and says that it cannot see drift", () => {
  const { muster, write } = committed();
  write("environments/lab.yaml", nodes(1));
  const { environments, destroys } = JSON.parse(muster(["diff", "--since", "HEAD", "--json"]).stdout);
  expect([destroys, environments]).toMatchObject([
    true,
    [{ name: "lab", hosts: [{ host: "lab-node-2", action: "deleted" }] }],
  ]);
  expect(muster(["diff", "--since", "HEAD", "--markdown"]).stdout).toMatch(
    /\| lab-node-2 \| deleted \| pools.node.count \|[^]*cannot see drift/,
  );
});

it("warns that a renamed file makes a second cluster", () => {
  const { muster, folder } = committed();
  renameSync(join(folder, "environments/lab.yaml"), join(folder, "environments/prod.yaml"));
  expect(muster(["diff", "--since", "HEAD"]).stdout).toMatch(/renamed from lab to prod[^]*The file is removed/);
});

it.each([
  ["a file", "../clusters/lab.yaml", "environments/lab.yaml", { "environments/same.yaml": lab() }],
  ["the folder", "clusters", "environments", {}],
])("follows %s that is a symbolic link", (_, target, link, others) => {
  const made = project({ "clusters/lab.yaml": nodes(2), ...others });
  symlinkSync(target, join(made.folder, link));
  commit(made);
  expect(since(made)).toEqual({ status: 0, environments: [] });
  made.write("clusters/lab.yaml", nodes(1));
  expect(since(made)).toMatchObject(losesNode2);
});

it("compares the change that mends a broken file with the last sound version", () => {
  const made = committed();
  made.write("environments/lab.yaml", lab({ pools: { node: { cuont: 1 } } }));
  commit(made);
  made.write("environments/lab.yaml", nodes(1));
  expect(since(made)).toMatchObject(losesNode2);
  expect(since(made).environments[0].warnings).toEqual([expect.stringMatching(/last sound version.*cuont/)]);
});

it("takes a file that was never sound for a new one", () => {
  const made = project({ "environments/lab.yaml": "platform: [" });
  commit(made);
  made.write("environments/lab.yaml", nodes(1));
  expect(since(made)).toMatchObject({ status: 0, environments: [{ hosts: [{ action: "added" }] }] });
});

it("names a commit that does not exist", () => {
  expect(committed().muster(["diff", "--since", "nowhere"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("nowhere"),
  });
});
