import type { FileSettings } from "../../../rig/environment-file";
import { Guests } from "../../../rig/guest";
import { waitFor } from "../../../rig/wait";
import { useGuest } from "../support/guest";
import { applyEdit, withEdit } from "../support/rig";

const gib = 2 ** 30;
const homesGiB = 2;
// Like a database: it keeps its file open, and writes a last word when it is stopped.
const ledger = `exec >>/srv/db/ledger; trap 'echo stopped; exit' TERM; echo started; while sleep 1; do :; done`;
const cloudInit = {
  write_files: [
    { path: "/usr/local/bin/ledger", content: ledger },
    { path: "/etc/systemd/system/ledger.service", content: "[Service]\nExecStart=/bin/sh /usr/local/bin/ledger" },
    { path: "/srv/db/wal/segment", content: "first", owner: "daemon:daemon", permissions: "0640" },
  ],
  runcmd: [
    `python3 -c 'import os; [os.setxattr(path, "user.note", b"kept") for path in ("/srv/db", "/srv/db/wal/segment")]'`,
    "systemctl start ledger",
  ],
};

describe("mounts on a real guest", () => {
  const guests = new Guests();
  const disks = {
    homes: { sizeGiB: homesGiB, mount: "/home" },
    logs: { sizeGiB: 1, mount: "/var/log" },
    temp: { sizeGiB: 1, mount: "/tmp" },
    db: { sizeGiB: 100, mount: "/srv/db", filesystem: "xfs" },
    wal: { sizeGiB: 1, mount: "/srv/db/wal" },
    raw: { sizeGiB: 1 },
  };
  const rig = useGuest({ cloudInit, disks }, guests);
  const ssh = (script: string) => rig().emitted.ssh("db_1", script);
  const editDisks = (edit: (disks: FileSettings) => void) => (file: FileSettings) => edit(file.pools.db.disks);
  const failureOf = async (edit: (file: FileSettings) => void) =>
    (await withEdit(rig(), edit, () => rig().terraform.attempt("apply"))).output;
  const reboot = async (meanwhile = "true") => {
    const bootId = () => ssh("cat /proc/sys/kernel/random/boot_id");
    const before = await bootId();
    await rig().emitted.trySsh("db_1", `${meanwhile}; sudo reboot`);
    await waitFor("the reboot", async () => (await bootId().catch(() => before)) !== before, 600);
  };

  it("carries files over with their modes and attributes, even those of running services", async () => {
    const { output } = await rig().apply();

    expect(output.match(/: rebooting/g)).toHaveLength(1);
    expect(await ssh("cat /srv/db/ledger")).toBe("started\nstopped\nstarted");
    expect(await ssh("stat -c %a:%U /tmp /srv/db/wal/segment")).toBe("1777:root\n640:daemon");
    const note = `import os; print(*(os.getxattr(path, "user.note").decode() for path in ("/srv/db", "/srv/db/wal/segment")))`;
    expect(await ssh(`sudo python3 -c '${note}'`)).toBe("kept kept");
    expect(await ssh("sudo grep -c 'running .modules:final' /var/log/cloud-init.log")).toBe("2");
    expect(await ssh("sudo journalctl -q -b _PID=1 | grep 'ordering cycle' || true")).toBe("");
  });

  it("leaves nothing hidden on the root disk but the login's keys, even after a boot", async () => {
    const beneath = "mount --bind / /mnt; cd /mnt; find home srv tmp var/log ! -type d";
    expect(await ssh(`sudo unshare --mount sh -ec '${beneath}'`)).toBe("home/rocky/.ssh/authorized_keys");
  });

  it("formats a raw disk only if all of it reads as zeros", async () => {
    const write = (source: string) =>
      ssh(`sudo dd if=${source} of=/var/lib/muster/disks/raw bs=1M seek=900 count=1 conv=fsync`);
    const mountRaw = editDisks(({ raw }) => (raw.mount = "/srv/raw"));
    await write("/dev/urandom");
    expect(await failureOf(mountRaw)).toContain("disk raw has no file system but may hold data");

    await write("/dev/zero");
    await applyEdit(rig(), mountRaw);
    expect(await ssh("findmnt -no FSTYPE /srv/raw")).toBe("ext4");
  });

  it("moves a parent with its child only once nothing uses it", async () => {
    const move = editDisks(({ db, wal }) => ((db.mount = "/srv/raw/db"), (wal.mount = "/srv/raw/db/wal")));
    expect(await failureOf(move)).toContain("/srv/db is in use");
    expect(await ssh("sudo cat /srv/db/wal/segment; sudo systemctl stop ledger")).toBe("first");

    await applyEdit(rig(), move);
    expect(await ssh("sudo cat /srv/raw/db/wal/segment")).toBe("first");
  });

  it("grows a file system by 5%, once the platform has grown its disk", async () => {
    await guests.showDisks((all) => all.map((disk) => ({ ...disk, sizeGiB: Math.min(disk.sizeGiB, 100) })));
    rig().edit(editDisks(({ db }) => (db.sizeGiB = 105)));
    expect(await failureOf(({ ssh }) => (ssh.timeoutSeconds = 20))).toContain("disk db has not grown to 105 GiB");

    await guests.showDisks();
    await rig().apply();
    expect(Number(await ssh("findmnt -nb -o SIZE /srv/raw/db"))).toBeGreaterThan(104 * gib);
  });

  it("lets the login in on a boot without its home's disk, which the next deploy mounts", async () => {
    await ssh("echo mine >notes; sync");
    await guests.showDisks((all) => all.filter(({ sizeGiB }) => sizeGiB !== homesGiB));
    await reboot();
    expect(await ssh("test ! -e notes && sudo cat /srv/raw/db/wal/segment")).toBe("first");

    await guests.showDisks();
    await applyEdit(
      rig(),
      editDisks(({ temp }) => (temp.sizeGiB = 3)),
    );
    expect(await ssh("cat notes")).toBe("mine");
  });

  it("keeps the login when the home's disk is removed, even while it is in use", async () => {
    await ssh("setsid sleep 3600 </dev/null >/dev/null 2>&1 &");
    await applyEdit(
      rig(),
      editDisks((all) => (all.homes = "removed")),
    );
    expect(await ssh("! grep /home /etc/fstab /proc/mounts && echo gone")).toBe("gone");
  });

  it("does not format a real file system that has lost its signature, on a rebuilt host", async () => {
    await ssh("sudo sh -ec 'umount /srv/raw/db/wal; wipefs -a /var/lib/muster/disks/wal; sync'");
    const rebuild = ({ pools }: FileSettings) => (pools.db.hosts = { 1: { generation: 1 } });
    expect(await failureOf(rebuild)).toContain("disk wal has no file system but may hold data");
  });
});
