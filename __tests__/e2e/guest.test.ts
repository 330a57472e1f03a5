import { useGuest } from "./support/guest";
import { applyEdit, expectAnsibleReachesAll } from "./support/rig";

const noteBoot = "cat /proc/sys/kernel/random/boot_id >>/var/lib/boots";

describe("a real guest", () => {
  const rig = useGuest({
    disks: { data: { sizeGiB: 1, mount: "/srv/data" }, homes: { sizeGiB: 1, mount: "/home" } },
    cloudInit: { write_files: [{ path: "/srv/data/greeting", content: "${not} %{expanded}" }] },
    steps: [{ run: noteBoot, reboot: true }, noteBoot],
  });
  const ssh = (script: string) => rig().emitted.ssh("db_1", script);

  it("boots the user data, gets its disk formatted and mounted once, really reboots, and answers Ansible", async () => {
    const { output } = await rig().apply();

    expect(await ssh("id -un; hostname -f; cat /srv/data/greeting")).toBe(
      "rocky\nlab-db-1.lab.example.net\n${not} %{expanded}",
    );
    expect(output.match(/: formatting disk data/g)).toHaveLength(1);
    expect(await ssh("findmnt -n -o FSTYPE /srv/data; grep -c /srv/data /etc/fstab")).toBe("ext4\n1");
    const [before, after] = (await ssh("cat /var/lib/boots")).split("\n");
    expect(after).not.toBe(before);
    expect(after).toBe(await ssh("cat /proc/sys/kernel/random/boot_id"));
    await expectAnsibleReachesAll(rig());
  });

  it("has the login's home, and what first boot wrote, on the data disks", async () => {
    const sources = await ssh(
      "for file in / ~/.ssh/authorized_keys /srv/data/greeting; do findmnt -no SOURCE -T $file; done",
    );
    expect(new Set(sources.split("\n")).size).toBe(3);
  });

  it("still has a file on its data disk after a rebuild, even one that was never flushed", async () => {
    await ssh("echo precious | sudo tee /srv/data/kept");
    await applyEdit(rig(), ({ pools }) => Object.assign(pools.db, { steps: [], hosts: { 1: { generation: 1 } } }));
    expect(await ssh("cat /srv/data/kept; test ! -e /var/lib/boots")).toBe("precious");
  });

  it("fails the deploy when cloud-init fails, before any step or reboot, and names the host and the cause", async () => {
    const cloudInit = { runcmd: ["echo no such package >&2; exit 3"] };
    const steps = [{ run: noteBoot, reboot: true }];
    rig().edit(({ pools }) => Object.assign(pools.db, { cloudInit, steps, hosts: { 1: { generation: 2 } } }));
    const { exitCode, output } = await rig().terraform.attempt("apply");

    expect(output).toMatch(/no such package[^]*lab-db-1: NOT READY: cloud-init failed/);
    expect(output).not.toContain("lab-db-1: step 1");
    expect(exitCode).toBe(1);
  });
});
