import { readFileSync } from "node:fs";
import { join } from "node:path";
import { makeLoginKey } from "../../rig/login-key";
import { run } from "../../rig/process";
import { waitFor } from "../../rig/wait";
import { publicKeyLines } from "../support/keys";
import { base } from "./openstack/base";
import { applyEdit, expectAnsibleReachesAll, useRig, withEdit } from "./support/rig";

const web = { ...base, ssh: { ...base.ssh, timeoutSeconds: 60 }, profile: "ansible", pools: { web: { count: 1 } } };
const note = (word: string) => `echo ${word} >>/var/lib/notes`;

const findSecret = `grep -rl -e s3cret -e ${btoa("s3cret")} /home /root /run /var /tmp /etc/ssh --exclude=token || true`;

describe("readiness", () => {
  const rig = useRig("lab", { ...web, steps: [note("first"), { name: "Install", run: "false\ntrue" }] });
  const failedDeploy = async () => {
    const { exitCode, output } = await rig().terraform.attempt("apply");
    expect(exitCode).toBe(1);
    return output;
  };
  const ssh = (script: string) => rig().emitted.ssh("web_1", script);
  const atConsole = (script: string) => rig().hosts.exec(rig().emitted.host("web_1").address, script);
  const impatiently = () => withEdit(rig(), ({ ssh }) => (ssh.timeoutSeconds = 5), failedDeploy);
  afterEach(() => {
    delete rig().faults.neverBoots;
    delete rig().env.TF_VAR_ssh_private_key;
  });

  it("gives up on a host that never answers, names it, and still writes the inventory", async () => {
    rig().faults.neverBoots = /web/;
    const output = await impatiently();
    expect(output).toMatch(/with null_resource.web_1_ready,[^]*timeout - last error/);
    expect(output).toContain(`${rig().emitted.host("web_1").address}:22`);
  });

  it("gives up on a host that refuses the key, and says so", async () => {
    rig().env.TF_VAR_ssh_private_key = (await makeLoginKey(join(rig().directory, "other-key"))).privateKey;
    expect(await impatiently()).toMatch(/with null_resource.web_1_ready,[^]*unable\s+to\s+authenticate/);
  });

  it("stops at a step's first failing line, and names the host and the step", async () => {
    expect(await failedDeploy()).toContain("lab-web-1: NOT READY: step 2 (Install) failed with status 1");
  });

  it("stops a step that outlasts its deadline", async () => {
    rig().edit(({ steps }) => (steps[1] = { name: "Hang", run: "sleep 600", timeoutSeconds: 1 }));
    expect(await failedDeploy()).toContain("lab-web-1: NOT READY: step 2 (Hang) has not finished after 1 s");
  });

  it("runs a step once, though it ends while the connection is down, and goes on in the same deploy", async () => {
    const run = "echo run >>/var/lib/runs; for i in $(seq 300); do [ -e /var/lib/release ] || sleep 1; done";
    rig().edit(({ steps }) => steps.splice(1, 1, { name: "Slow", run }, { name: "Last", run: "false" }));
    const deploy = failedDeploy();
    await waitFor("the step", () => atConsole("cat /var/lib/runs || true"));
    await rig().hosts.dropSessions(rig().emitted.host("web_1").address);
    await atConsole("touch /var/lib/release");

    expect(await deploy).toContain("NOT READY: step 3 (Last)");
    expect(await atConsole("cat /var/lib/runs")).toBe("run\n");
  });

  it("tries a failing step once in a deploy, repeats none that has only moved, and keeps no secret", async () => {
    rig().env.TF_VAR_token = "s3cret";
    const failing = { run: "echo try >>/var/lib/tries; false", secrets: ["token"] };
    rig().edit((file) => (file.steps = ["true", ...file.steps.slice(0, 2), failing]));
    await failedDeploy();

    expect(await atConsole("cat /var/lib/notes /var/lib/runs /var/lib/tries")).toBe("first\nrun\ntry\n");
    expect(await atConsole(findSecret)).toBe("");
    expect(await atConsole("find /home /run/muster /var/lib/muster -type f -perm -o+w")).toBe("");
    rig().edit((file) => (file.steps = [note("first")]));
  });

  it("goes on from the mended step, through two reboots, with a secret that is left nowhere", async () => {
    const secret = "s3cret $(with) 'signs'";
    Object.assign(rig().env, { TF_VAR_token: secret, TF_VAR_ssh_private_key: rig().key.privateKey });
    const bootId = note("$(cat /proc/sys/kernel/random/boot_id)");
    await applyEdit(rig(), ({ steps }) => {
      steps[1] = { run: bootId, reboot: true };
      steps[2] = { run: bootId, reboot: true };
      steps[3] = { run: `${bootId}; printf %s "$TOKEN" | base64 >/var/lib/token`, secrets: ["token"] };
    });

    const [first, ...boots] = (await ssh("cat /var/lib/notes")).split("\n");
    expect([first, boots.length, new Set(boots).size]).toEqual(["first", 3, 3]);
    expect(await ssh("base64 -d /var/lib/token")).toBe(secret);
    expect(await atConsole(findSecret)).toBe("");
    const plan = await run("python3", ["-c", printArchive, join(rig().terraform.directory, "plan")]);
    const state = readFileSync(join(rig().directory, "state", "lab.tfstate"), "utf8");
    expect(plan).toContain("web_1_ready");
    expect(plan + state).not.toMatch(/s3cret/);
    expect(plan + state).not.toContain(rig().key.privateKey.split("\n")[3]);
  });

  it("runs the steps again each time that rerunSteps goes up, even after it has gone down", async () => {
    rig().edit((file) => (file.steps = ["echo again >>/var/lib/reruns"]));
    for (const value of [1, 0, 1]) await applyEdit(rig(), (file) => (file.rerunSteps = value));
    expect(await ssh("cat /var/lib/reruns")).toBe("again\nagain");
    await applyEdit(rig(), (file) => (file.rerunSteps = 0));
  });

  it("waits for a host that is slow to boot", async () => {
    rig().faults.bootDelaySeconds = 3;
    await applyEdit(rig(), (file) => ((file.pools.web.count = 2), (file.steps = [note("only")])));
    expect(await rig().emitted.ssh("web_2", "cat /var/lib/notes")).toBe("only");
  });

  it("runs no step on a host that was made while readiness was off, until rerunSteps asks", async () => {
    delete rig().faults.bootDelaySeconds;
    await applyEdit(rig(), (file) => ((file.pools.web.count = 3), (file.readiness = false)));
    await applyEdit(rig(), (file) => (file.readiness = true));
    expect(await rig().emitted.ssh("web_3", "cat /var/lib/notes || echo none")).toBe("none");
    await applyEdit(rig(), ({ pools }) => (pools.web.hosts = { 3: { rerunSteps: 1 } }));
    expect(await rig().emitted.ssh("web_3", "cat /var/lib/notes")).toBe("only");
  });
});

const printArchive = "import sys, zipfile; z = zipfile.ZipFile(sys.argv[1]); print([z.read(n) for n in z.namelist()])";

describe.each([
  [
    "an existing bastion",
    { bastion: { host: "jump.example.net", user: "visitor", port: 2222, hostKey: publicKeyLines.ecdsa } },
    {},
  ],
  [
    "a bastion of the cluster's own",
    { bastion: { pool: "jump" } },
    { jump: { openstack: { floatingIpPool: "public" } } },
  ],
])("behind %s", (_, ssh, pools) => {
  const rig = useRig("lab", { ...web, ssh: { ...web.ssh, ...ssh }, pools: { ...web.pools, ...pools } });

  it("readiness and Ansible each make every connection through it", async () => {
    const { connections } = rig().hosts;
    for (const connect of [() => rig().apply(), () => expectAnsibleReachesAll(rig())]) {
      connections.length = 0;
      await connect();
      const { privateAddress } = rig().emitted.host("web_1");
      const toHost = connections.filter((address) => address === privateAddress).length;
      expect(toHost).toBeGreaterThan(0);
      expect(connections[0]).not.toBe(privateAddress);
      expect(connections.length - toHost).toBeGreaterThanOrEqual(toHost);
    }
  });
});
