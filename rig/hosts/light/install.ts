import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { run } from "../../process";
import type { RunningMachine } from "../../stand-in";
import { System } from "../system";
import { giveToHostRoot, hostRootId } from "../user-namespace";
import { hostKeyOf, hostKeyPath, type Login, loginsOf } from "./first-boot";

const folders = ".disks .local/bin .local/sbin etc/alternatives home mnt opt proc root run srv usr var/lib var/log";
const usersGroup = 100;
const makeHostKeys = `
  [ -e etc/ssh/ssh_host_ed25519_key ] || ssh-keygen -q -t ed25519 -N "" -f etc/ssh/ssh_host_ed25519_key
  if [ -e .${hostKeyPath} ]; then ssh-keygen -y -f .${hostKeyPath} >.${hostKeyPath}.pub
  else ssh-keygen -q -t ecdsa -N "" -f .${hostKeyPath}; fi`;

/** Does what an image and its first boot would. */
export async function installLight(root: string, machine: RunningMachine): Promise<System> {
  const system = new System(root);
  for (const folder of folders.split(" ")) fs.mkdirSync(join(root, folder), { recursive: true });
  for (const folder of ["tmp", "var/tmp"]) {
    fs.mkdirSync(join(root, folder));
    fs.chmodSync(join(root, folder), 0o1777);
  }
  for (const folder of ["bin", "sbin", "lib", "lib64"]) system.link(`usr/${folder}`, folder);
  system.addDevices();
  system.link("/run", "var/run");

  fs.cpSync(join(__dirname, "etc"), join(root, "etc"), { recursive: true });
  if (machine.overlay) fs.cpSync(machine.overlay, root, { recursive: true });
  fs.chmodSync(join(root, "etc/sudoers"), 0o440);
  system.write("etc/hostname", `${machine.name}\n`);
  system.write("etc/hosts", `127.0.0.1 localhost ${machine.name}\n`);
  if (machine.cloudInit ?? true) {
    system.write("var/lib/cloud/instance/user-data.txt", machine.userData ?? "");
    system.link("../sbin/.cloud-init", ".local/bin/cloud-init");
  }
  await takeHostKey(root, machine);
  await giveToHostRoot(root);
  for (const login of loginsOf(machine)) addLogin(root, login);
  return system;
}

/** What cloud-init does again when a system boots in another machine. */
export async function moveLight({ root }: System, machine: RunningMachine): Promise<void> {
  await takeHostKey(root, machine);
  for (const login of loginsOf(machine)) addLogin(root, login);
}

async function takeHostKey(root: string, machine: RunningMachine): Promise<void> {
  const hostKey = await hostKeyOf(machine);
  if (hostKey) fs.writeFileSync(join(root, hostKeyPath), `${hostKey.trim()}\n`, { mode: 0o600 });
  await run("sh", ["-ec", makeHostKeys], { cwd: root });
}

function addLogin(root: string, { name, keys }: Login): void {
  const id = 1000 + fs.readdirSync(join(root, "home")).length;
  const home = name === "root" ? "/root" : `/home/${name}`;
  const file = join(root, home, ".ssh/authorized_keys");
  const isNew = !fs.existsSync(file);
  fs.mkdirSync(dirname(file), { recursive: true });
  fs.appendFileSync(file, keys.map((key) => `${key.trim()}\n`).join(""));
  if (!isNew) return;
  const [owner, group] = name === "root" ? [hostRootId, hostRootId] : [id, usersGroup];
  for (const path of [file, dirname(file), join(root, home)]) fs.chownSync(path, owner, group);
  if (name !== "root") fs.appendFileSync(join(root, "etc/passwd"), `${name}:*:${id}:${group}::${home}:/bin/bash\n`);
}
