import { renameSync } from "node:fs";
import { join } from "node:path";
import { lab } from "../support/clusters";
import { project } from "../support/project";

const nodes = (count: number) => lab({ pools: { node: { count } } });

function committed() {
  const made = project({ "environments/lab.yaml": nodes(2), "environments/same.yaml": lab() });
  for (const args of [
    ["init"],
    ["add", "."],
    ["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "start"],
  ]) {
    expect(made.run("git", args).status).toBe(0);
  }
  return made;
}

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

it("names a commit that does not exist", () => {
  expect(committed().muster(["diff", "--since", "nowhere"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("nowhere"),
  });
});
