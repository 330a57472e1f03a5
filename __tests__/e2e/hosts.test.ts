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

const ssh = (address: string, script: string) =>
  attempt("ssh", ["-i", key, "-oBatchMode=yes", "-oStrictHostKeyChecking=accept-new", `rocky@${address}`, script]);

beforeAll(async () => {
  await makeLoginKey(key);
  hosts = new ConfinedHosts(directory, {});
  await hosts.listen(22);
  hosts.users.add("rocky");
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
    const script = "test -w /usr/bin || echo usr; test -w /proc/sys/kernel/hostname || echo proc; setpriv --dump";
    const { stdout } = await ssh("10.0.0.1", `sudo sh -c '${script}'`);
    expect(stdout).toMatch(/^usr\nproc\n/);
    expect(stdout).toMatch(/bounding set: chown,/);
    expect(stdout).not.toMatch(/sys_admin|sys_boot|net_admin|mknod/);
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
