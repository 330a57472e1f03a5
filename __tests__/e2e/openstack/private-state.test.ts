import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describeOn, useRig } from "../support/rig";
import { base } from "./base";

describeOn("openstack", "a plain cdktf deploy", () => {
  const rig = useRig("lab", { ...base, profile: "ansible", readiness: false });

  it("leaves the state, its backup and a saved plan closed to other users", async () => {
    await rig().deploy();
    rig().edit((file) => (file.tags = { team: "data" }));
    await rig().deploy();
    await rig().plan();
    const states = ["lab.tfstate", "lab.tfstate.backup"].map((name) => join(rig().directory, "state", name));
    for (const state of states) expect(readFileSync(state, "utf8")).toContain("openstack_compute_instance_v2");
    const paths = [...states, join(rig().directory, "state"), rig().terraform.directory];
    expect(paths.filter((path) => statSync(path).mode & 0o077)).toEqual([]);
  });
});
