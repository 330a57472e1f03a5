import { mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Faults } from "../../rig/faults";
import { Hosts } from "../../rig/hosts";
import type { HostKind } from "../../rig/hosts/host";
import { makeLoginKey } from "../../rig/login-key";
import { attempt, run } from "../../rig/process";
import type { RunningMachine } from "../../rig/stand-in";
import { waitFor } from "../../rig/wait";

const directory = mkdtempSync(join(tmpdir(), "hosts-"));
const key = join(directory, "key");
const disk = { id: "/volumes/1", sizeGiB: 1, devicePaths: ["/dev/disk/by-id/virtio-1"] };
const [one, two, three] = ["10.0.0.1", "10.0.0.2", "10.0.0.3"];
const login = ["-i", key, "-oBatchMode=yes", "-oStrictHostKeyChecking=no", "-oUserKnownHostsFile=/dev/null"];
const faults: Faults = {};
let hosts: Hosts;

const publicKey = () => readFileSync(`${key}.pub`, "utf8").trim();
const ssh = (address: string, script: string, user = "rocky") =>
  attempt("ssh", [...login, `${user}@${address}`, script]);
const onceUp = (address: string, script: string, user?: string) =>
  waitFor(`${address} to run ${script}`, async () => (await ssh(address, script, user)).stdout);

function put(id: string, address: string, rest: Partial<RunningMachine> = {}) {
  hosts.put({ id, name: id, addresses: [address], loginKeys: [publicKey()], disks: [], ...rest });
}

function cloudConfig(config: object) {
  return { userData: `#cloud-config\n${JSON.stringify(config)}` };
}

function useHosts(kind: HostKind) {
  beforeAll(async () => {
    hosts = await Hosts.start({
      directory: mkdtempSync(join(directory, kind)),
      kind,
      faults,
      image: () => ({ imageUsers: ["rocky"] }),
      firewalls: async () => [],
      operatorAddress: () => "198.19.255.254",
    });
    await hosts.listen(22);
    put("one", one);
    put("two", two);
    for (const address of [one, two]) await onceUp(address, "cloud-init status --wait");
  });
  afterAll(() => hosts.stop());
}

beforeAll(() => makeLoginKey(key));

describe.each(["light", "real"] as const)("a %s host", (kind) => {
  useHosts(kind);

  it("logs a user in, with sudo and files of its own", async () => {
    const { stdout } = await ssh(one, "id -un; hostname; sudo -n sh -c 'touch /etc/mine && id -u'");
    expect(stdout).toBe("rocky\none\n0\n");
    expect((await ssh(two, "ls /etc/mine")).output).toContain("No such file");
  });

  it("has a root that is not the machine's, and so may not change the kernel's settings", async () => {
    const script = "awk '$1 == 0 { print $2 }' /proc/self/uid_map; find /proc/sys/vm /proc/sys/fs/file-max -writable";
    expect(await hosts.exec(one, script)).toBe("65533\n");
  });

  it("makes real mounts, which its other sessions see and other hosts do not", async () => {
    await hosts.exec(two, "touch /srv/shown");
    await ssh(one, "sudo sh -c 'touch /srv/hidden && /usr/bin/mount --bind /opt /srv'");
    expect(await hosts.exec(two, "ls /srv")).toBe("shown\n");
    expect(await hosts.exec(one, "ls /srv; /usr/bin/umount /srv; echo then; ls /srv")).toBe("then\nhidden\n");
  });

  it("has the login and the host key that its user data names, and no other", async () => {
    const hostKey = await makeLoginKey(join(directory, `${kind}-host-key`), "ecdsa");
    const ssh_keys = { ecdsa_private: hostKey.privateKey, ecdsa_public: hostKey.publicKey };
    const config = cloudConfig({ user: { name: "ada" }, ssh_authorized_keys: [publicKey()], ssh_keys });
    put("named", "10.0.0.9", { loginKeys: [], ...config });

    expect((await onceUp("10.0.0.9", "cat .ssh/authorized_keys", "ada")).trim()).toBe(publicKey());
    expect(await run("ssh-keyscan", ["-t", "ecdsa", "10.0.0.9"])).toContain(hostKey.publicKey.split(" ")[1]);
    expect((await ssh("10.0.0.9", "true")).output).toContain("Permission denied");
  });

  it("answers only once no fault holds it back, with its image's host key", async () => {
    const hostKey = await makeLoginKey(join(directory, `${kind}-image-key`), "ecdsa");
    faults.neverBoots = /held/;
    put("held", "10.0.0.8", { imageHostKey: hostKey.privateKey });
    put("free", "10.0.0.7");
    await onceUp("10.0.0.7", "cloud-init status --wait");
    expect((await ssh("10.0.0.8", "true")).exitCode).toBe(255);

    delete faults.neverBoots;
    await onceUp("10.0.0.8", "hostname");
    expect(await run("ssh-keyscan", ["-t", "ecdsa", "10.0.0.8"])).toContain(hostKey.publicKey.split(" ")[1]);
  });

  it("drops its sessions on a reboot, and comes back with another boot id and an empty /run", async () => {
    const bootId = "cat /proc/sys/kernel/random/boot_id";
    const before = await onceUp(one, `sudo touch /run/old && ${bootId}`);
    expect((await ssh(one, "sudo reboot; sleep 600")).exitCode).toBe(255);
    expect(await onceUp(one, `test ! -e /run/old && ${bootId}`)).not.toBe(before);
  });

  it("loses its sessions to a network fault", async () => {
    const session = ssh(one, "touch started; sleep 600");
    await onceUp(one, "ls started");
    await hosts.dropSessions(one);
    expect((await session).exitCode).toBe(255);
  });

  it("forwards connections, as a bastion does", async () => {
    const jump = `-oProxyCommand=ssh ${login.join(" ")} -W %h:%p rocky@${one}`;
    expect(await run("ssh", [...login, jump, `rocky@${two}`, "hostname"])).toBe("two\n");
  });

  it("mounts a disk again at boot, and passes its files on to the next machine that it is attached to", async () => {
    const mount = `mkdir /data && echo "UUID=$(blkid -o value -s UUID ${disk.devicePaths[0]}) /data xfs" >>/etc/fstab && mount /data`;
    put("one", one, { disks: [disk] });
    await onceUp(one, `ls ${disk.devicePaths[0]}`);
    await hosts.exec(one, `mkfs.xfs ${disk.devicePaths[0]} && ${mount} && echo kept >/data/file`);
    await ssh(one, "sudo reboot; sleep 600");
    expect(await onceUp(one, "ls /data; echo up")).toBe("file\nup\n");

    hosts.remove("one");
    put("three", three, { disks: [disk] });
    expect(await hosts.exec(three, `${mount} && cat /data/file && findmnt -no FSTYPE /data`)).toBe("kept\nxfs\n");
    expect((await ssh(one, "true")).exitCode).toBe(255);
  });

  if (kind === "light") {
    it("cannot write to the machine's programs or to /proc, nor make them writable", async () => {
      const loosen = "for path in /usr /proc; do /usr/bin/mount -o remount,bind,rw $path || echo locked; done";
      expect(await hosts.exec(two, `${loosen}; test -w /usr/bin || echo usr`)).toBe("locked\nlocked\nusr\n");
    });
    return;
  }

  it("boots with no failed unit, and with cloud-init done", async () => {
    const script = "systemctl is-system-running --wait; systemctl --failed --no-legend; cloud-init status";
    expect(await hosts.exec(two, script)).toBe("running\nstatus: done\n");
  });

  it.each([
    ["an upgrade", { package_upgrade: true, package_reboot_if_required: true }],
    ["power_state", { power_state: { mode: "reboot" } }],
  ])("lets cloud-init reboot it for %s", async (_, config) => {
    const bootcmd = ["test -e /var/boots || touch /run/reboot-required", "echo boot >>/var/boots"];
    put("rebooting", "10.0.0.4", { systemDiskId: JSON.stringify(config), ...cloudConfig({ bootcmd, ...config }) });
    const script = "[ $(wc -l </var/boots) = 2 ] && cloud-init status --wait";
    expect(await onceUp("10.0.0.4", script)).toContain("status: done");
  });
});
