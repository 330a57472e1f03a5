import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { readinessFunctions } from "../../constructs/readiness-script";
import { projectRoot } from "../../rig/cache";
import { attempt } from "../../rig/process";

const scripts = ["templates", "rig"]
  .flatMap((top) => readdirSync(join(projectRoot, top), { recursive: true }).map((path) => join(top, String(path))))
  .filter((path) => /\.sh$|^rig\/hosts\/commands\//.test(path) && statSync(join(projectRoot, path)).isFile());

describe("shellcheck finds nothing", () => {
  it("in any script of the templates or the rig", async () => {
    expect(scripts).toContain("templates/readiness/disks.sh");
    const result = await attempt("shellcheck", ["--external-sources", ...scripts], { cwd: projectRoot });
    expect(result).toMatchObject({ output: "", exitCode: 0 });
  });

  it("in the readiness functions as one script, where every variable must be set and used", async () => {
    const input = readinessFunctions().replace(/^# shellcheck (shell=sh|disable=SC2034).*$/gm, "");
    expect(await attempt("shellcheck", ["--shell=sh", "-"], { input })).toMatchObject({ output: "", exitCode: 0 });
  });
});
