import { join } from "node:path";
import type { FileSettings } from "../../rig/environment-file";
import { diskName } from "../../rig/hosts/system";
import { makeLoginKey } from "../../rig/login-key";
import { attempt } from "../../rig/process";
import { waitFor } from "../../rig/wait";
import { base } from "./openstack/base";
import { applyEdit, useRig, withEdit } from "./support/rig";

const gib = 2 ** 30;
const at = (mount?: string, sizeGiB = 10) => ({ sizeGiB, mount });
const noise = (device: string) => `head -c 1M /dev/urandom >${device}`;
/** A script that puts a `case` on its arguments in front of one of the host's programs. */
const wrap = (program: string, cases: string) =>
  `cd /usr/local/bin; echo 'case $* in ${cases} esac; exec /usr/bin/${program} "$@"' >${program}; chmod +x ${program}`;

/** A cluster of one host, db_1, with these disks. */
function useHost(disks: FileSettings, more: FileSettings = {}) {
  const rig = useRig("lab", { ...base, profile: "ansible", pools: { db: { count: 1, disks } }, ...more });
  const address = async () => (await rig().standIn.machines())[0]!.addresses[0]!;
  const root = async (script: string) => (await rig().hosts.exec(await address(), `set -e; ${script}`)).trim();
  const layout = () => root("cat /etc/fstab; findmnt -rn -o TARGET,SOURCE | grep /dev/rig | sort");
  const editDisks = (edit: FileSettings) => (file: FileSettings) => Object.assign(file.pools.db.disks, edit);
  const failedDeploy = async () => {
    const { exitCode, output } = await rig().terraform.attempt("apply");
    expect({ exitCode, output }).toMatchObject({ exitCode: 1 });
    return output;
  };
  return {
    rig,
    root,
    failedDeploy,
    ssh: (script: string) => rig().emitted.ssh("db_1", script),
    setDisks: (edit: FileSettings) => applyEdit(rig(), editDisks(edit)),
    /** Makes the machine and its disks, so that a test can play the image before readiness sees it. */
    async makeMachine() {
      const attachments = rig()
        .file.cluster()
        .hosts[0]!.disks.map(({ id }) => `${id}_attachment`);
      await rig().terraform.run(
        "apply",
        ...attachments.map((id) => `-target=openstack_compute_volume_attach_v2.${id}`),
      );
    },
    /** Expects the deploy to stop with every mount as it was, and puts the file back. */
    async refusalOf(edit: FileSettings) {
      const before = await layout();
      const output = await withEdit(rig(), editDisks(edit), failedDeploy);
      expect(await layout()).toBe(before);
      return output;
    },
    async reboot(meanwhile = "true") {
      const bootId = () => root("cat /proc/sys/kernel/random/boot_id");
      const before = await bootId();
      await root(`${meanwhile}; reboot`).catch(() => "");
      await waitFor("the reboot", async () => (await bootId().catch(() => before)) !== before);
      await waitFor(
        "sshd",
        async () => !/reset|refused|closed/.test((await rig().emitted.trySsh("db_1", "true")).output),
      );
    },
  };
}

describe("a disk over a folder that holds files", () => {
  const { rig, root, ssh, makeMachine, setDisks, reboot, failedDeploy } = useHost({
    homes: at("/home"),
    cache: at("/srv/app/cache"),
    app: at("/srv/app"),
    spool: at("/spool"),
  });
  const image = (version: string) => `
    mkdir -p /srv/app/cache /var/queue; ln -s var/queue /spool; chmod 1777 /var/queue
    cd /srv/app; echo ${version} >app.conf; echo ${version} >${version}.txt; echo warm >cache/.entry; ln -s app.conf link
    chown 7:8 . app.conf; chmod 750 .; chmod 640 app.conf`;
  const logsIn = async (key: string) => {
    const { address } = rig().emitted.host("db_1");
    const options =
      "-F none -oIdentitiesOnly=yes -oStrictHostKeyChecking=no -oUserKnownHostsFile=/dev/null -oBatchMode=yes";
    return (await attempt("ssh", [...options.split(" "), "-i", key, `rocky@${address}`, "true"])).exitCode === 0;
  };
  const setKeys = (file: FileSettings, ...keys: { publicKey: string }[]) =>
    (file.ssh.publicKeys = [rig().key, ...keys].map(({ publicKey }) => publicKey));

  it("leaves the originals alone when the copy fails", async () => {
    await makeMachine();
    await root(`${image("first")}; rm /etc/fstab`);
    await root(wrap("cp", `*under-app/.*) : >"$4/app.conf"; exit 1 ;;`));
    expect(await failedDeploy()).toContain("could not be copied to disk app");
    expect(await root("rm /usr/local/bin/cp; cat /srv/app/app.conf /srv/app/cache/.entry")).toBe("first\nwarm");
  });

  it("carries a new host's files over, with owners and modes, on an image with no /etc/fstab", async () => {
    await rig().apply();

    expect(await ssh("findmnt -no FSTYPE -T ~/.ssh/authorized_keys; findmnt -no FSTYPE /var/queue")).toBe("ext4\next4");
    expect(await root("cd /srv/app; cat link cache/.entry; stat -c %a:%u:%g . app.conf /spool/")).toBe(
      "first\nwarm\n750:7:8\n640:7:8\n1777:0:0",
    );
    expect(await root("cut -d ' ' -f 2 /etc/fstab")).toBe("/home\n/srv/app\n/srv/app/cache\n/var/queue");
  });

  it("leaves no copy hidden beneath a mount", async () => {
    const beneath = "umount /srv/app/cache; find /srv/app/cache ! -type d; umount /srv/app; find /srv/app ! -type d";
    expect(await root(`${beneath}; mount -a`)).toBe("");
  });

  it("lets the present keys in, and no removed one, on a boot without the home's disk", async () => {
    const [gone, added] = [
      await makeLoginKey(join(rig().directory, "gone")),
      await makeLoginKey(join(rig().directory, "added")),
    ];
    await applyEdit(rig(), (file) => setKeys(file, gone));
    await applyEdit(rig(), (file) => setKeys(file, added));
    await ssh("echo mine >~/notes");
    await reboot("sed -i '/x-muster=homes/s/^/#/' /etc/fstab");

    expect(await ssh("touch .sudo_as_admin_successful; test ! -e ~/notes && echo bare")).toBe("bare");
    expect([await logsIn(added.file), await logsIn(gone.file)]).toEqual([true, false]);
    await root("sed -i 's/^#//' /etc/fstab");
    await setDisks({ homes: at("/home", 11) });
    expect(await ssh("cat ~/notes")).toBe("mine");
  });

  it("keeps the disk's files on a rebuilt host, adds the image's new ones, and drops a key with the same edit", async () => {
    await root("echo tuned >/srv/app/app.conf");
    rig().edit((file) => (setKeys(file), (file.pools.db.hosts = { 1: { generation: 1 } })));
    await makeMachine();
    await root(image("second"));
    const { output } = await rig().apply();

    const aside = "/var/lib/muster/set-aside/srv/app/app.conf";
    expect(output).toContain(aside);
    expect(await root(`cd /srv/app; cat app.conf first.txt second.txt ${aside}`)).toBe("tuned\nfirst\nsecond\nsecond");
    expect(await ssh("cat ~/notes")).toBe("mine");
    expect(await logsIn(join(rig().directory, "added"))).toBe(false);
  });

  it("still has a login, and no line in /etc/fstab, once the home's disk is removed", async () => {
    await setDisks({ homes: "removed" });
    expect(await ssh("! findmnt /home && ! grep /home /etc/fstab && echo gone")).toBe("gone");
  });
});

describe("mounts on a live host", () => {
  const { rig, root, setDisks, refusalOf, reboot } = useHost({ inner: at("/srv/data/inner"), other: at("/other") });
  const labels = (...mounts: string[]) => root(`cat ${mounts.map((mount) => `${mount}/label`).join(" ")} | xargs`);

  it("adds a parent above a mounted disk without hiding it, now or after a reboot", async () => {
    await rig().apply();
    await root("echo inner >/srv/data/inner/label; echo other >/other/label");
    await setDisks({ outer: at("/srv/data") });
    await root("echo outer >/srv/data/label");

    expect(await labels("/srv/data", "/srv/data/inner")).toBe("outer inner");
    await reboot();
    expect(await labels("/srv/data", "/srv/data/inner")).toBe("outer inner");
  });

  it("brings back a disk that its parent was mounted over", async () => {
    await root(
      "cd /srv; umount data/inner; umount data; mount $PWD/data/inner; mount $PWD/data; test ! -e data/inner/label",
    );
    await setDisks({ other: at("/other", 11) });
    expect(await labels("/srv/data", "/srv/data/inner")).toBe("outer inner");
  });

  it("moves a parent with its child, and swaps two mounts, with the options that a user added", async () => {
    await root("sed -i '/x-muster=outer/s/defaults/noatime/' /etc/fstab");
    await setDisks({ outer: at("/other"), inner: at("/other/inner"), other: at("/srv/data", 11) });

    expect(await labels("/other", "/other/inner", "/srv/data")).toBe("outer inner other");
    expect(await root("grep noatime /etc/fstab | cut -d ' ' -f 2")).toBe("/other");
  });

  it("does not hide a file that a program writes while the disk is being formatted", async () => {
    // The disk's link is made straight after its file system.
    await root(`mkdir /opt/empty; ${wrap("ln", "*/added) echo late >/opt/empty/file ;;")}`);
    await setDisks({ added: at("/opt/empty") });
    expect(await root("rm /usr/local/bin/ln; cat /opt/empty/file")).toBe("late");
  });

  it("refuses a folder that holds files, before it moves any other mount", async () => {
    await root("mkdir /opt/full; echo kept >/opt/full/file");
    const output = await refusalOf({ inner: at("/elsewhere"), other: at("/opt/full", 11) });
    expect(output).toContain("/opt/full holds files, which disk other would hide, such as /opt/full/file");
  });

  it("refuses to hide files that lie on the disk above", async () => {
    await root("mkdir /srv/data/logs; echo kept >/srv/data/logs/file");
    const output = await refusalOf({ other: at("/moved", 11), inner: at("/moved/logs") });
    expect(output).toContain("/moved/logs, on disk other, holds files");
  });

  it("refuses to hide someone else's mount", async () => {
    await root("mkdir -p /opt/shared/memory; mount -t tmpfs memory /opt/shared/memory");
    expect(await refusalOf({ inner: at("/opt/shared") })).toContain("something else is mounted at /opt/shared/memory");
  });

  it("refuses to take the mount from a disk that holds files", async () => {
    expect(await refusalOf({ inner: at() })).toContain("disk inner holds files, which would be out of reach");
  });

  it("puts a child back when its parent turns out to be in use", async () => {
    await root("cd /other; setsid sleep 600 </dev/null >/dev/null 2>&1 &");
    expect(await refusalOf({ outer: at("/free"), inner: at("/free/inner") })).toContain("/other is in use");
    expect(await labels("/other", "/other/inner")).toBe("outer inner");
  });
});

describe("formatting and growth", () => {
  const { rig, root, makeMachine, setDisks, refusalOf, failedDeploy } = useHost({
    data: at("/srv/data", 100),
    raw: at(),
    blank: at(),
  });
  const sizeAt = async (mount: string) => Number(await root(`findmnt -nb -o SIZE ${mount}`)) / gib;
  const rebuild = (generation: number) => rig().edit(({ pools }) => (pools.db.hosts = { 1: { generation } }));
  const deviceOf = async (sizeGiB: number) =>
    diskName((await rig().standIn.disks()).find((disk) => disk.sizeGiB === sizeGiB)!);

  it("formats a new disk that reads as noise, as an encrypted one does, even on its second machine", async () => {
    await makeMachine();
    rebuild(1);
    await makeMachine();
    await root(noise(`/dev/${await deviceOf(100)}`));
    await rig().apply();
    expect(await sizeAt("/srv/data")).toBe(100);
  });

  it("does not format a raw disk that holds data without a signature, and says how to", async () => {
    await root(noise("/var/lib/muster/disks/raw"));
    expect(await refusalOf({ raw: at("/srv/raw") })).toMatch(
      /disk raw has no file system but may hold data.*sudo mkfs.ext4 /,
    );
    expect(await root("blkid -p /var/lib/muster/disks/raw || echo none")).toBe("none");
  });

  it("formats a raw disk that reads as zeros", async () => {
    await root("head -c 1M /dev/zero >/var/lib/muster/disks/blank");
    await setDisks({ blank: at("/srv/blank") });
    expect(await sizeAt("/srv/blank")).toBe(10);
  });

  it("waits for a small growth that the platform is slow to show, and does not take it for done", async () => {
    const sizeFile = `/.disks/${await deviceOf(100)}/size`;
    await root(`cp ${sizeFile} /run/old-size; mount --bind /run/old-size ${sizeFile}`);
    rig().edit(({ pools }) => (pools.db.disks.data.sizeGiB = 105));
    const output = await withEdit(rig(), ({ ssh }) => (ssh.timeoutSeconds = 10), failedDeploy);
    expect(output).toContain("disk data has not grown to 105 GiB");

    await root(`umount ${sizeFile}`);
    // Format 1 recorded the size all the same.
    await root("echo 105 >/var/lib/muster/size-$(findmnt -no UUID /srv/data)");
    await rig().apply();
    expect(await sizeAt("/srv/data")).toBe(105);
  });

  it("does not format a disk that was once raw, even on a rebuilt host that remembers nothing", async () => {
    const raw = await root("readlink -f /var/lib/muster/disks/raw");
    rebuild(2);
    rig().edit(({ pools }) => (pools.db.disks.raw.mount = "/srv/raw"));
    await makeMachine();
    await root(noise(raw));
    expect(await failedDeploy()).toContain("disk raw has no file system but may hold data");
  });

  it("does not format a disk whose file system has lost its signature", async () => {
    const data = await deviceOf(105);
    rig().edit(({ pools }) => delete pools.db.disks.raw.mount);
    rebuild(3);
    await makeMachine();
    await root(
      `rm /.disks/${data}/TYPE; { head -c 4096 /dev/zero; echo inode; head -c 4096 /dev/zero; } >/dev/${data}`,
    );
    expect(await failedDeploy()).toContain("disk data has no file system but may hold data");
  });
});

describe("readiness, turned on for a host that has run without it", () => {
  const { rig, root, failedDeploy } = useHost({ data: at("/srv/data") }, { readiness: false });

  it("neither formats a disk that was used, nor mounts one over files", async () => {
    await rig().apply();
    await root(`mkdir /srv/data; echo kept >/srv/data/file; ${noise("$(echo /dev/rig*)")}`);
    rig().edit((file) => (file.readiness = true));
    expect(await failedDeploy()).toContain("disk data has no file system but may hold data");

    await root("mkfs.ext4 /var/lib/muster/disks/data");
    expect(await failedDeploy()).toContain("/srv/data holds files, which disk data would hide");
    expect(await root("cat /srv/data/file")).toBe("kept");
  });
});
