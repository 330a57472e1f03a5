import { mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ConfinedHosts } from "../../rig/hosts";
import { makeLoginKey } from "../../rig/login-key";
import { attempt, run } from "../../rig/process";
import { waitFor } from "../../rig/wait";

const directory = mkdtempSync(join(tmpdir(), "hosts-"));
const key = join(directory, "key");
const disk = { id: "/volumes/1", sizeGiB: 1, devicePaths: ["/dev/disk/by-id/virtio-1"] };
let hosts: ConfinedHosts;

function put(id: string, address: string, disks = [] as (typeof disk)[]) {
  hosts.put({ id, name: id, addresses: [address], loginKeys: [readFileSync(`${key}.pub`, "utf8")], disks });
}

const ssh = (address: string, script: string, user = "rocky") =>
  attempt("ssh", ["-i", key, "-oBatchMode=yes", "-oStrictHostKeyChecking=accept-new", `${user}@${address}`, script]);

beforeAll(async () => {
  await makeLoginKey(key);
  hosts = new ConfinedHosts(directory, {}, () => ({ imageUsers: ["rocky"] }));
  await hosts.start();
  await hosts.listen(22);
  put("one", "10.0.0.1");
  put("two", "10.0.0.2");
});
afterAll(() => hosts.stop());

describe("a confined host", () => {
  it("logs a user in, with sudo and files of its own", async () => {
    const { stdout } = await ssh("10.0.0.1", "id -un; hostname; sudo -n sh -c 'touch /etc/mine && id -u'");
    expect(stdout).toBe("rocky\none\n0\n");
    expect((await ssh("10.0.0.2", "ls /etc/mine")).output).toContain("No such file");
  });

  it("cannot write to the machine's programs or kernel settings, nor make them writable", async () => {
    const loosen = "for path in /usr /proc; do /usr/bin/mount -o remount,bind,rw $path || echo locked; done";
    const script = `${loosen}; test -w /usr/bin || echo usr; test -w /proc/sys/kernel/hostname || echo proc`;
    expect(await hosts.exec("10.0.0.1", script)).toBe("locked\nlocked\nusr\nproc\n");
  });

  it("makes real mounts, which its other sessions see and other hosts do not", async () => {
    await ssh("10.0.0.1", "sudo sh -c 'touch /srv/hidden && /usr/bin/mount --bind /opt /srv'");
    expect(await hosts.exec("10.0.0.1", "ls /srv; /usr/bin/umount /srv; echo then; ls /srv")).toBe("then\nhidden\n");
  });

  it("has the login and the host key that its user data names, and no other", async () => {
    const hostKey = await makeLoginKey(join(directory, "host-key"), "ecdsa");
    const config = {
      user: { name: "ada" },
      ssh_authorized_keys: [readFileSync(`${key}.pub`, "utf8")],
      ssh_keys: { ecdsa_private: hostKey.privateKey, ecdsa_public: hostKey.publicKey },
    };
    const userData = `#cloud-config\n${JSON.stringify(config)}`;
    hosts.put({ id: "named", name: "named", addresses: ["10.0.0.9"], loginKeys: [], userData, disks: [] });

    expect(await run("ssh-keyscan", ["-t", "ecdsa", "10.0.0.9"])).toContain(hostKey.publicKey.split(" ")[1]);
    expect((await ssh("10.0.0.9", "cat .ssh/authorized_keys", "ada")).stdout).toBe(config.ssh_authorized_keys[0]);
    expect((await ssh("10.0.0.9", "true")).output).toContain("Permission denied");
  });

  it("drops its sessions on a reboot, and comes back with another boot id", async () => {
    const bootId = async () => (await ssh("10.0.0.1", "cat /proc/sys/kernel/random/boot_id")).stdout;
    const before = await bootId();
    expect((await ssh("10.0.0.1", "sudo reboot; sleep 600")).exitCode).toBe(255);
    expect(await waitFor("the reboot", bootId)).not.toBe(before);
  });

  it("forwards connections, as a bastion does", async () => {
    const jump = `-oProxyCommand=ssh -i ${key} -oStrictHostKeyChecking=accept-new -W %h:%p rocky@10.0.0.1`;
    expect(await run("ssh", ["-i", key, jump, "rocky@10.0.0.2", "hostname"])).toBe("two\n");
  });

  it("passes a disk's files on to the next machine that it is attached to", async () => {
    const mount = `mkdir /data && echo "UUID=$(blkid -o value -s UUID ${disk.devicePaths[0]}) /data xfs" >>/etc/fstab && mount /data`;
    put("one", "10.0.0.1", [disk]);
    await hosts.exec("10.0.0.1", `mkfs.xfs ${disk.devicePaths[0]} && ${mount} && echo kept >/data/file`);
    hosts.remove("one");
    put("three", "10.0.0.3", [disk]);
    expect(await hosts.exec("10.0.0.3", `${mount} && cat /data/file && findmnt -no FSTYPE /data`)).toBe("kept\nxfs\n");
    expect((await ssh("10.0.0.1", "true")).exitCode).toBe(255);
  });
});
