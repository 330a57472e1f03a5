import { copyFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { makeLoginKey, type LoginKey } from "../../rig/login-key";
import { run } from "../../rig/process";
import { base } from "./openstack/base";
import { applyEdit, expectAnsibleReachesAll, expectCleanDestroy, machineIds, useRig, withEdit } from "./support/rig";

describe("login keys", () => {
  const ssh = { ...base.ssh, timeoutSeconds: 20 };
  const rig = useRig("lab", { ...base, ssh, profile: "ansible", pools: { web: { count: 1 } } });
  let [mine, theirs]: LoginKey[] = [];

  const deployAs = ({ file }: LoginKey) => {
    for (const ending of ["", ".pub"]) copyFileSync(file + ending, rig().key.file + ending);
  };
  const logsIn = async (key: LoginKey) => {
    deployAs(key);
    return (await rig().emitted.trySsh("web_1", "true")).exitCode === 0;
  };
  const refusal = async () => {
    const { exitCode, output } = await rig().terraform.attempt("apply");
    expect(exitCode).toBe(1);
    return output.replace(/\s+/g, " ");
  };
  const list =
    (...keys: LoginKey[]) =>
    (file: any) =>
      (file.ssh.publicKeys = keys.map(({ publicKey }) => publicKey));

  beforeAll(async () => {
    mine = await makeLoginKey(join(rig().directory, "mine"));
    theirs = await makeLoginKey(join(rig().directory, "theirs"));
  });
  beforeEach(() => {
    deployAs(mine!);
    delete rig().env.TF_VAR_ssh_private_key;
  });

  it.each<[string, (file: string) => unknown, string]>([
    ["has a passphrase", (file) => run("ssh-keygen", ["-p", "-N", "open sesame", "-f", file]), "has a passphrase"],
    ["is PuTTY's", (file) => writeFileSync(file, "PuTTY-User-Key-File-3: ssh-ed25519\n"), "not in OpenSSH's"],
    [
      "has its public half in PuTTY's form",
      async (file) => writeFileSync(`${file}.pub`, await run("ssh-keygen", ["-e", "-f", file])),
      "convert PuTTY's form",
    ],
    [
      "has its public half cut short",
      (file) => writeFileSync(`${file}.pub`, mine!.publicKey.slice(0, 60)),
      "a whole public key",
    ],
    ["is missing", (file) => rmSync(file), "There is no private key"],
  ])("make no machine when the deploy's key %s", async (_, spoil, cause) => {
    await spoil(rig().key.file);
    expect(await refusal()).toContain(cause);
    expect(await machineIds(rig())).toEqual([]);
  });

  it("make no machine when SSH is open only to the range of an example", async () => {
    const output = await withEdit(rig(), (file) => (file.ssh.allowFrom = ["203.0.113.0/24"]), refusal);
    expect(output).toContain("reserved for examples");
    expect(await machineIds(rig())).toEqual([]);
  });

  it("deploy from files that Windows saved", async () => {
    writeFileSync(`${rig().key.file}.pub`, `\ufeff${mine!.publicKey}\r\n`);
    writeFileSync(rig().key.file, mine!.privateKey.replaceAll("\n", "\r\n"));
    await rig().apply();
    expect(await logsIn(mine!)).toBe(true);
  });

  it("refuse a second person whose key the hosts lack, and the first deploys on as before", async () => {
    deployAs(theirs!);
    expect(await refusal()).toContain("The hosts do not have the key");
    expect(await withEdit(rig(), list(mine!, theirs!), refusal)).toContain("The hosts do not have the key");
    deployAs(mine!);
    expect(await rig().plan()).toEqual([]);
  });

  it("refuse a list without the deploy's own key", async () => {
    expect(await withEdit(rig(), list(theirs!), refusal)).toContain("would lock itself out");
    expect(await logsIn(mine!)).toBe(true);
  });

  it("keep the deploy's own key even when only the host can tell which that is", async () => {
    rig().env.TF_VAR_ssh_private_key = mine!.privateKey;
    rig().edit(list(theirs!));
    expect(await refusal()).toContain("so no key was removed");
    expect([await logsIn(mine!), await logsIn(theirs!)]).toEqual([true, true]);
    expect(await rig().emitted.ssh("web_1", "cat .ssh/authorized_keys")).not.toContain("command=");
  });

  it("remove a key after a login with one that stays, and no line of anyone else's", async () => {
    const foreign = (await makeLoginKey(join(rig().directory, "foreign"))).publicKey;
    const kept = [`from="10.0.0.0/8" ${foreign} was ${mine!.publicKey}`, `# ${mine!.publicKey}`];
    // Earlier releases took a key that was cut short, which is the start of many others.
    const short = theirs!.publicKey.slice(0, 37);
    await rig().emitted.ssh(
      "web_1",
      `printf '%s\\n' '${kept.join("' '")}' '${short}' >>.ssh/authorized_keys; echo '${short}' | sudo tee -a /var/lib/muster/keys`,
    );
    deployAs(theirs!);
    await rig().apply();

    expect([await logsIn(mine!), await logsIn(theirs!)]).toEqual([false, true]);
    const lines = (await rig().emitted.ssh("web_1", "grep . .ssh/authorized_keys")).split("\n");
    expect(lines).toEqual([theirs!.publicKey.replace(/ rig$/, ""), ...kept]);
  });

  it("remove a key that only first boot had installed", async () => {
    deployAs(theirs!);
    await applyEdit(rig(), (file) => (list(theirs!, mine!)(file), (file.readiness = false), (file.pools.late = {})));
    await applyEdit(rig(), (file) => (list(theirs!)(file), (file.readiness = true)));
    expect(await rig().emitted.ssh("late_1", "cat .ssh/authorized_keys")).not.toContain(mine!.publicKey.split(" ")[1]);
  });

  it("leave each host its own login when ssh.user changes, and the emitted files say so", async () => {
    deployAs(theirs!);
    await applyEdit(rig(), (file) => {
      Object.assign(file.ssh, { user: "newcomer" });
      file.pools.web = { count: 2, rerunSteps: 1 };
    });
    expect([await rig().emitted.ssh("web_1", "id -un"), await rig().emitted.ssh("web_2", "id -un")]).toEqual([
      "rocky",
      "newcomer",
    ]);
    await expectAnsibleReachesAll(rig());
  });

  it("follow the login that first boot makes when a new server takes over the boot volume", async () => {
    deployAs(theirs!);
    await applyEdit(rig(), ({ pools }) => (pools.web.hosts = { 1: { openstack: { network: "other-net" } } }));
    expect(await rig().emitted.ssh("web_1", "id -un; ls /home")).toBe("newcomer\nnewcomer\nrocky");
  });

  it("are not needed for a destroy", async () => {
    for (const ending of ["", ".pub"]) rmSync(rig().key.file + ending);
    rig().edit((file) => delete file.ssh.publicKeys);
    await expectCleanDestroy(rig());
  });
});
