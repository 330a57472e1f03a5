import { waitFor } from "../../rig/wait";
import { base } from "./openstack/base";
import { useRig } from "./support/rig";

const file = { ...base, profile: "ansible", ssh: { ...base.ssh, timeoutSeconds: 120 } };
const bootId = "cat /proc/sys/kernel/random/boot_id";
const noteBoot = `${bootId} >>/var/lib/boots`;

/** Each pool's host reboots in its own way, between two notes of its boot. */
const ways = {
  plain: { steps: [noteBoot, "reboot", noteBoot] },
  waiting: { steps: [`${noteBoot}; systemctl reboot; sleep 600`, noteBoot] },
  later: { steps: [`${noteBoot}; (sleep 4; reboot) &`, `sleep 6; ${noteBoot}`] },
  twice: { steps: [{ run: `${noteBoot}; reboot`, reboot: true }, noteBoot] },
  hidden: { steps: [`${noteBoot}; "re$(echo boot)"`, noteBoot] },
  packages: {
    cloudInit: {
      bootcmd: [`test -e /var/lib/boots || { ${noteBoot}; touch /run/reboot-required; }`],
      package_upgrade: true,
      package_reboot_if_required: true,
    },
    steps: [noteBoot],
  },
  power: { cloudInit: { runcmd: [noteBoot], power_state: { mode: "reboot" } }, steps: [noteBoot] },
};

describe("real hosts that reboot without being told to", () => {
  const rig = useRig("lab", { ...file, pools: ways }, { hosts: "real" });
  beforeAll(() => rig().apply());

  it.each(Object.keys(ways))("are ready only afterwards, with each step run once: %s", async (pool) => {
    const [before, after, ...rest] = (await rig().emitted.ssh(`${pool}_1`, `cat /var/lib/boots; ${bootId}`)).split(
      "\n",
    );
    expect(after).not.toBe(before);
    expect(rest).toEqual([after]);
  });
});

describe("a real host that someone reboots in the middle of a step", () => {
  const slow = (name: string) => ({
    name,
    run: `echo ${name} >>/var/lib/runs; until [ -e /var/lib/release-${name} ]; do sleep 1; done`,
  });
  const rig = useRig("lab", { ...file, pools: { web: { steps: [slow("one"), slow("two")] } } }, { hosts: "real" });
  const atConsole = (script: string) => rig().hosts.exec(rig().emitted.host("web_1").address, script);

  it("lets the step end first, and after a reset is not called ready with a step half done", async () => {
    const deploy = await rig().terraform.start("apply");
    const during = async (name: string, script: string) => {
      await waitFor(`step ${name}`, () => deploy.output().includes(`: ${name}`));
      await waitFor("its first line", () => atConsole(`grep ${name} /var/lib/runs || true`));
      await atConsole(`systemd-run -p DefaultDependencies=no sh -c 'sleep 1; ${script}'`);
    };
    await during("one", "reboot; sleep 5; touch /var/lib/release-one");
    await during("two", "systemctl reboot --force");

    expect((await deploy.result).output).toContain("NOT READY: step 2 (two) was cut short by a reboot");
    expect(await atConsole("touch /var/lib/release-two; cat /var/lib/runs")).toBe("one\ntwo\n");
    await rig().apply();
    expect(await atConsole("cat /var/lib/runs")).toBe("one\ntwo\ntwo\n");
  });
});

describe("a real bastion that reboots", () => {
  const gate = { openstack: { floatingIpPool: "public" }, steps: [{ run: "sleep 3", reboot: true }] };
  const ssh = { ...file.ssh, bastion: { pool: "gate" } };
  const rig = useRig("lab", { ...file, ssh, pools: { gate, web: { steps: ["true"] } } }, { hosts: "real" });

  it("is ready before any host behind it is logged in to", async () => {
    const { output } = await rig().apply();
    expect(output).toMatch(/lab-gate-1: ready[^]*lab-web-1: ready/);
    expect(output).not.toMatch(/web_1_ready \(remote-exec\)[^]*lab-gate-1: ready/);
  });
});
