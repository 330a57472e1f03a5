import { readlinkSync } from "node:fs";
import { attempt } from "../../rig/process";
import { runSealed } from "../../rig/seal";

describe("the sealed namespace", () => {
  it("has a network of its own, with nothing but loopback", async () => {
    const { stdout } = await runSealed(["sh", "-c", "readlink /proc/self/ns/net; ip -brief address show up; ip route"]);
    const [namespace, ...links] = stdout.trim().split("\n");
    expect(namespace).not.toBe(readlinkSync("/proc/self/ns/net"));
    expect(links).toEqual([expect.stringMatching(/^lo /)]);
  });

  it("takes none of the caller's credentials", async () => {
    const script = `require("./rig/seal").runSealed(["env"], { echo: true })`;
    const { stdout } = await attempt("node", ["--import", "tsx", "-e", script], { env: { OS_PASSWORD: "real" } });
    expect(stdout).toContain("CHECKPOINT_DISABLE=1");
    expect(stdout).not.toContain("OS_PASSWORD");
  });

  it("ends what its command leaves running", async () => {
    // The result comes only once every holder of the output pipe has gone.
    expect(await runSealed(["sh", "-c", "sleep 100000 & exit 3"])).toMatchObject({ exitCode: 3 });
  });
});
