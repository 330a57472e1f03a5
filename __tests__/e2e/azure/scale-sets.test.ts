import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { applyEdit, describeOn, expectCleanDestroy, hostsIn, machineIds, summary, useRig } from "../support/rig";
import { setBase } from "./base";
import { azureOf, expectHostsFileIsTrue, nodesOf, unwrapped } from "./sets";

const head = "namenode,resourcemanager,accumulomaster,zookeeper";

describeOn("azure", "scale sets for Muchos", () => {
  const rig = useRig("lake", {
    ...setBase,
    profile: "muchos",
    disks: { data1: { sizeGiB: 10 } },
    pools: {
      ldr: { count: 3, roles: { namenode: 1, resourcemanager: 1, accumulomaster: 1, zookeeper: 2 } },
      wk: { count: 1, roles: ["worker"] },
    },
  });
  const failure = async (subcommand: string) => {
    const { exitCode, output } = await rig().terraform.attempt(subcommand);
    expect(exitCode).toBe(1);
    return unwrapped(output);
  };

  it("stacks the roles on the members in the order of their ids, whatever order Azure lists them in", async () => {
    await rig().apply();
    expect(Object.entries(nodesOf(rig()))).toEqual([
      ["lake-ldr-0", head],
      ["lake-ldr-2", "zookeeper"],
      ["lake-ldr-10", "client"],
      ["lake-wk-0", "worker"],
    ]);
    expect(rig().emitted.read("conf/azure_vmss_to_hosts.conf")).toBe(
      "[lake_ldr]\nlake-ldr-0\nlake-ldr-2\nlake-ldr-10\n\n[lake_wk]\nlake-wk-0\n\n\n",
    );
    await expectHostsFileIsTrue(rig());
  });

  it("updates a Muchos checkout, and keeps the rest of its muchos.props and its mode", async () => {
    const conf = join(rig().directory, "muchos", "conf");
    const props = join(conf, "muchos.props");
    const theirs = (proxy: string, nodes: string) =>
      `[general]\r\nproxy_hostname=${proxy}\r\naccumulo_password = hunter2\r\n[nodes]\r\n# mine\r\n${nodes}\r\n`;
    mkdirSync(conf, { recursive: true });
    writeFileSync(props, theirs("old", "old = worker"), { mode: 0o600 });
    rig().env.CDKTF_OUTDIR = join(rig().directory, "cdktf.out");
    const { exitCode, output } = await rig().muster("files", "lake", "--into", join(conf, ".."));

    expect({ exitCode, output }).toEqual({ exitCode: 0, output: expect.stringContaining('"cluster_type = azure"') });
    const nodes = Object.entries(nodesOf(rig())).map((entry) => entry.join(" = "));
    expect(readFileSync(props, "utf8")).toBe(theirs("lake-ldr-0", nodes.join("\r\n")));
    expect(statSync(props).mode & 0o777).toBe(0o600);
    expect(readFileSync(join(conf, "hosts", "lake"), "utf8")).toBe(rig().emitted.read("conf/hosts/lake"));
  });

  it("changes size and image with no member reimaged, upgraded or logged in to", async () => {
    const plan = await applyEdit(rig(), (file) => {
      file.size = "Standard_D8s_v5";
      file.image = "almalinux-x86_64|almalinux|10-gen2|latest";
    });
    expect(hostsIn(plan)).toEqual([]);
    const changes = rig().requests.filter(
      ({ method, body }) => method === "PATCH" && /D8s_v5/.test(body) && /10-gen2/.test(body),
    );
    expect(changes).toHaveLength(2);
    expect(rig().requests.filter(({ url }) => /reimage|manualupgrade/i.test(url))).toEqual([]);
  });

  it("leaves every role alone when the set grows, even by a member with a lower id", async () => {
    const before = nodesOf(rig());
    azureOf(rig()).scaleSets.reuseIds = true;
    const plan = await applyEdit(rig(), ({ pools }) => pools.ldr.count++);
    expect(hostsIn(plan)).toEqual(["ldr_4"]);
    expect(nodesOf(rig())).toEqual({ ...before, "lake-ldr-1": "client" });
    await expectHostsFileIsTrue(rig());
  });

  it("refuses to move the namenode when its member is lost, even to a new member of the same name", async () => {
    await rig().standIn.deleteMachine((await rig().machine("ldr_1")).id);
    const output = await failure("apply");
    expect(output).toMatch(
      /Host 1 of pool ldr \(namenode, .*?\) was lake-ldr-0 .*? which is gone.*pools\.ldr\.azure\.leaders\.1/,
    );
    expect(rig().emitted.read("conf/hosts/lake")).toContain("lake-ldr-0 missing.invalid\n");
    expect(nodesOf(rig())["lake-ldr-2"]).toBe("zookeeper");
  });

  it("hands the roles to the member that the file then names", async () => {
    const [, vmId] = /([\da-f-]{36}) \(lake-ldr-10\)/.exec(await failure("plan"))!;
    await applyEdit(rig(), ({ pools }) => (pools.ldr.azure = { leaders: { 1: vmId } }));
    expect(nodesOf(rig())).toMatchObject({ "lake-ldr-10": head, "lake-ldr-2": "zookeeper", "lake-ldr-0": "client" });
    await expectHostsFileIsTrue(rig());
    expect(summary(await rig().plan())).toEqual([]);
  });

  it("can be destroyed with a leader lost and a set short", async () => {
    for (const host of ["ldr_1", "wk_1"]) azureOf(rig()).scaleSets.deleteMember((await rig().machine(host)).id, true);
    expect(await machineIds(rig())).toHaveLength(3);
    await expectCleanDestroy(rig());
  });
});
