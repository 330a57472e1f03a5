import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { makeLoginKey } from "../../../rig/login-key";
import { useGuest } from "../support/guest";
import { applyEdit } from "../support/rig";

const gib = 2 ** 30;

describe("day two on a real guest", () => {
  const rig = useGuest({ cloudInit: { runcmd: ["exit 3"] }, disks: { data: { sizeGiB: 1, mount: "/srv/data" } } });
  const ssh = (script: string) => rig().emitted.ssh("db_1", script);
  const bytesAt = async (mount: string) => Number(await ssh(`findmnt -nb -o SIZE ${mount}`));

  it("recovers from a failed cloud-init by the remedy that the failure names", async () => {
    expect((await rig().terraform.attempt("apply")).output).toContain("raise this host's generation");
    await applyEdit(rig(), ({ pools }) => Object.assign(pools.db, { cloudInit: {}, hosts: { 1: { generation: 1 } } }));
    expect(await ssh("echo precious | sudo tee /srv/data/kept")).toBe("precious");
  });

  it("adds a disk, and grows ext4 and XFS while they are mounted", async () => {
    await applyEdit(
      rig(),
      ({ pools }) => (pools.db.disks.logs = { sizeGiB: 1, mount: "/srv/logs", filesystem: "xfs" }),
    );
    expect(await ssh("findmnt -n -o FSTYPE /srv/logs")).toBe("xfs");
    await applyEdit(rig(), ({ pools }) => (pools.db.disks.data.sizeGiB = pools.db.disks.logs.sizeGiB = 3));
    for (const mount of ["/srv/data", "/srv/logs"]) expect(await bytesAt(mount)).toBeGreaterThan(2.5 * gib);
    expect(await ssh("cat /srv/data/kept")).toBe("precious");
  });

  it("moves a disk to another mount, and unmounts a removed one", async () => {
    await applyEdit(rig(), ({ pools }) => (pools.db.disks = { data: { sizeGiB: 3, mount: "/data" }, logs: "removed" }));
    expect(await ssh("cat /data/kept; ! grep /srv/ /etc/fstab /proc/mounts")).toBe("precious");
  });

  it("rotates the key, and the old one stays refused after steps have run again and rebooted", async () => {
    const newKey = await makeLoginKey(join(rig().directory, "new-key"));
    await applyEdit(rig(), (file) => (file.ssh.publicKeys = [rig().key.publicKey, newKey.publicKey]));
    rig().env.TF_VAR_ssh_private_key = newKey.privateKey;
    await applyEdit(rig(), (file) => (file.ssh.publicKeys = [newKey.publicKey]));
    await applyEdit(rig(), ({ pools }) => Object.assign(pools.db, { steps: [{ reboot: true }], rerunSteps: 1 }));

    expect((await rig().emitted.trySsh("db_1", "true")).output).toContain("Permission denied");
    copyFileSync(newKey.file, rig().key.file);
    copyFileSync(`${newKey.file}.pub`, `${rig().key.file}.pub`);
    expect(await ssh("cat /data/kept")).toBe("precious");
  });
});
