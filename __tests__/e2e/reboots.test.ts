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
  const step = { name: "Slow", run: "echo begun >>/var/lib/runs; until [ -e /var/lib/release ]; do sleep 1; done" };
  const rig = useRig("lab", { ...file, pools: { web: { steps: [step] } } }, { hosts: "real" });

  it("is not called ready with the step half done, and the step starts again only in the next deploy", async () => {
    const deploy = await rig().terraform.start("apply");
    await waitFor("the step", () => deploy.output().includes("step 1:"));
    const atConsole = (script: string) => rig().hosts.exec(rig().emitted.host("web_1").address, script);
    await waitFor("its first line", () => atConsole("cat /var/lib/runs || true"));
    await atConsole("systemd-run --on-active=1 reboot");

    expect((await deploy.result).output).toContain("NOT READY: step 1 (Slow) was cut short by a reboot");
    expect(await atConsole("touch /var/lib/release; cat /var/lib/runs")).toBe("begun\n");
    await rig().apply();
    expect(await atConsole("cat /var/lib/runs")).toBe("begun\nbegun\n");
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
