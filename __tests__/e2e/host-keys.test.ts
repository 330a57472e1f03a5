import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { makeLoginKey } from "../../rig/login-key";
import { attempt, run, start } from "../../rig/process";
import { sealedHome } from "../../rig/seal";
import { waitFor } from "../../rig/wait";
import { base } from "./openstack/base";
import { applyEdit, useRig } from "./support/rig";

const ssh = { ...base.ssh, timeoutSeconds: 8, bastion: { pool: "gate" } };
const steps = [{ run: 'echo "$TOKEN" >>/var/lib/token', secrets: ["token"] }];
const pools = { gate: { openstack: { floatingIpPool: "public" } }, web: { steps } };
/** What Kubespray's ansible.cfg does to host keys. */
const carelessConfig =
  "[defaults]\nhost_key_checking=False\n[ssh_connection]\nssh_args = -o UserKnownHostsFile=/dev/null\n";
const keyFile = "/etc/ssh/ssh_host_ecdsa_key";

describe("the emitted files and host keys", () => {
  const rig = useRig("lab", { ...base, ssh, profile: "ansible", pools });
  const atConsole = (hostId: string, script: string) => rig().hosts.exec(rig().emitted.host(hostId).address, script);
  const folder = () => join(rig().directory, "my clusters", "lab");
  const ansible = (program: string, ...args: string[]) => {
    cpSync(rig().emitted.directory, folder(), { recursive: true });
    writeFileSync(join(folder(), "ansible.cfg"), carelessConfig);
    const env = {
      ANSIBLE_CONFIG: join(folder(), "ansible.cfg"),
      ANSIBLE_SSH_CONTROL_PATH: "none",
      ANSIBLE_TIMEOUT: "120",
    };
    return attempt(program, ["-i", join(folder(), "inventory.yaml"), ...args], { env });
  };

  /** Has another machine answer at the host's address for a while, as far as anyone can tell. */
  async function withImpostor(hostId: string, action: () => Promise<void>) {
    await atConsole(
      hostId,
      `mv ${keyFile} /etc/ssh/real && ssh-keygen -q -t ecdsa -N '' -f /etc/ssh/fake <&- ; cp /etc/ssh/fake ${keyFile}; rm /etc/ssh/fake*`,
    );
    try {
      await action();
    } finally {
      await atConsole(hostId, `mv /etc/ssh/real ${keyFile}`);
    }
  }

  beforeAll(async () => {
    rig().env.TF_VAR_token = "s3cret";
    await applyEdit(rig(), (file) => (file.ssh.timeoutSeconds = 120));
    rig().edit((file) => (file.ssh.timeoutSeconds = ssh.timeoutSeconds));
  });

  it.each(["web_1", "gate_1"])("let nobody in place of %s be reached, even the first time", (hostId) =>
    withImpostor(hostId, async () => {
      expect((await rig().emitted.trySsh("web_1", "true")).output).toContain("Host key verification failed");
      expect((await ansible("ansible", "web", "-m", "raw", "-a", "true")).output).toContain("UNREACHABLE");

      rig().edit((file) => (file.pools.web.rerunSteps = 1));
      expect((await rig().terraform.attempt("apply")).output).toMatch(/key\s+mismatch/);
      expect(await atConsole("web_1", "cat /var/lib/token")).toBe("s3cret\n");
    }),
  );

  it("reach a host through the bastion from a folder with a space, also for a delegated or added host", async () => {
    const added = { name: "extra", ansible_host: rig().emitted.host("web_1").address, ansible_user: "rocky" };
    const plays = [
      { hosts: "gate", gather_facts: false, tasks: [{ raw: "true", delegate_to: "lab-web-1" }, { add_host: added }] },
      { hosts: "localhost", gather_facts: false, tasks: [{ raw: "true", delegate_to: "extra" }] },
      {
        hosts: "extra",
        gather_facts: false,
        tasks: [{ raw: "hostname", register: "r" }, { debug: { var: "r.stdout" } }],
      },
    ];
    const playbook = join(rig().directory, "site.json");
    writeFileSync(playbook, JSON.stringify(plays));
    const { exitCode, output } = await ansible("ansible-playbook", playbook);
    expect(output).toMatch(/r.stdout": "lab-web-1/);
    expect(exitCode).toBe(0);
  });

  it("log in past an agent that is full of other keys", async () => {
    const env = { SSH_AUTH_SOCK: join(rig().directory, "agent") };
    const agent = start("ssh-agent", ["-D", "-a", env.SSH_AUTH_SOCK]);
    await waitFor("the agent", agent.output);
    for (let number = 0; number < 7; number++)
      await run("ssh-add", [(await makeLoginKey(join(rig().directory, `other-${number}`))).file], { env });
    const options = ["-F", join(rig().emitted.directory, "ssh_config"), "-oBatchMode=yes"];
    const { output } = await attempt("ssh", [...options, "lab-web-1", "hostname"], { env });
    agent.child.kill();
    expect(output).toBe("lab-web-1\n");
  });

  it("verify a host from known_hosts where ssh has no KnownHostsCommand", async () => {
    const config = join(rig().directory, "old_ssh_config");
    writeFileSync(config, rig().emitted.read("ssh_config").replaceAll("KnownHostsCommand", "NewerOption"));
    const login = () => attempt("ssh", ["-F", config, "-oBatchMode=yes", "lab-web-1", "hostname"]);
    expect((await login()).output).toContain("Host key verification failed");
    writeFileSync(join(sealedHome, ".ssh", "known_hosts.muster-lab"), rig().emitted.read("known_hosts"));
    expect((await login()).output).toBe("lab-web-1\n");
  });

  it("send no secret to a host that makes its own key, until the file names that key", async () => {
    rig().edit((file) => {
      file.ssh.timeoutSeconds = 120;
      file.pools.own = { steps, ssh: { makeHostKey: false } };
    });
    expect((await rig().terraform.attempt("apply")).output).toContain("needs a secret, and none is sent");
    expect(await atConsole("own_1", "grep -rl s3cret /home /run /var || true")).toBe("");

    const hostKey = (await atConsole("own_1", `cat ${keyFile}.pub`)).trim();
    await applyEdit(rig(), (file) => (file.pools.own.hosts = { 1: { ssh: { hostKey } } }));
    expect(await rig().emitted.ssh("own_1", "cat /var/lib/token")).toBe("s3cret");
  });
});
