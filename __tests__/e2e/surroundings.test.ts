import { base } from "./openstack/base";
import { useRig } from "./support/rig";

const noexec = (folder: string) => `mount --bind ${folder} ${folder} && mount -o remount,bind,noexec ${folder}`;
const report = `#!/usr/bin/env bash
exec 3>/var/lib/seen
for stream in 0 1 2; do [[ ! -t $stream ]] || echo "terminal on $stream" >&3; done
{ pwd; umask; env | grep -v '^\\(_\\|SHLVL\\|PWD\\|OLDPWD\\)=' | sort; } >&3`;
const environment = { path: "/etc/environment", content: '# a comment\nhttps_proxy="http://proxy:3128/$(id)"\n' };

/** Each pool's host has the habit of one kind of image. */
const habits = {
  plain: {},
  hardened: { bootcmd: ["/home", "/tmp", "/var", "/run"].map(noexec) },
  talkative: {
    write_files: [
      { path: "/etc/skel/.bashrc", content: "echo Welcome\numask 077\nexport HABIT=yes\n" },
      { path: "/etc/bash.bashrc", content: "echo Authorized use only\n" },
    ],
  },
};

describe("a step on a real host", () => {
  const pools = Object.fromEntries(
    Object.entries<any>(habits).map(([name, { write_files = [], ...rest }]) => [
      name,
      { cloudInit: { ...rest, write_files: [environment, ...write_files] } },
    ]),
  );
  const steps = ["sed -i '1i echo Added by a step' /home/rocky/.bashrc", report];
  const ssh = { ...base.ssh, timeoutSeconds: 120 };
  const rig = useRig("lab", { ...base, ssh, profile: "ansible", steps, pools }, { hosts: "real" });
  beforeAll(() => rig().apply());

  it.each(Object.keys(habits))("has no terminal, and the same surroundings with the proxy: %s", async (pool) => {
    const seen = await rig().hosts.exec(rig().emitted.host(`${pool}_1`).address, "cat /var/lib/seen");
    expect(seen.trim().split("\n")).toEqual([
      "/",
      "0022",
      "DEBIAN_FRONTEND=noninteractive",
      "HOME=/root",
      "LANG=C.UTF-8",
      "LOGNAME=root",
      `MUSTER_HOST=lab-${pool}-1`,
      "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
      "SHELL=/bin/sh",
      "USER=root",
      "https_proxy=http://proxy:3128/$(id)",
    ]);
  });
});
