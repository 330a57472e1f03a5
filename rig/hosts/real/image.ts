import * as fs from "node:fs";
import { join } from "node:path";
import { cacheDirectory } from "../../cache";
import { runAsRoot, type Source } from "../../install/sources";
import { run } from "../../process";
import type { RunningMachine } from "../../stand-in";
import { installCommands } from "../commands";
import { hostNameOf, System } from "../system";
import { giveToHostRoot, UserNamespace } from "../user-namespace";

const buildScript = join(__dirname, "build-image.sh");
const archive = join(cacheDirectory, "real-host.tar");

export const realHostImage: Source = {
  recipe: fs.readFileSync(buildScript, "utf8"),
  // In a mount namespace, so that an interrupted build leaves nothing mounted.
  install: () => runAsRoot(["unshare", "--mount", "sh", buildScript, archive]),
};

/** The Debian system that all real hosts of one rig share, each under an overlay of its own. */
export class Image {
  private constructor(private readonly layers: string) {}

  static async unpack(directory: string): Promise<Image> {
    if (!fs.existsSync(archive)) throw new Error("The real hosts' image is not installed. Run: npm run rig:install");
    const [debian, additions] = [join(directory, "debian"), join(directory, "additions")];
    fs.mkdirSync(debian, { recursive: true });
    fs.cpSync(join(__dirname, "etc"), join(additions, "etc"), { recursive: true });
    installCommands(join(additions, "usr/local/sbin"), "real");
    await giveToHostRoot(directory);
    // Unpacked as a host's root, so that each file has the owner that a host must see.
    const users = await UserNamespace.create();
    const unpack = 'nsenter --user --target "$0" tar --extract --numeric-owner --exclude="./dev/*" <"$1"';
    await run("sh", ["-c", unpack, users.pid, archive], { cwd: debian }).finally(() => users.release());
    return new Image(`${additions}:${debian}`);
  }

  /** A system that has never booted, with the machine's data where cloud-init looks for it. */
  async install(directory: string, machine: RunningMachine): Promise<System> {
    const [own, work, root] = [join(directory, "own"), join(directory, "work"), join(directory, "root")];
    for (const folder of [work, root]) fs.mkdirSync(folder, { recursive: true });
    const files = new System(own);
    files.addDevices();
    seed(files, machine);
    files.write("etc/cloud/cloud.cfg.d/91-machine.cfg", JSON.stringify(imageConfig(machine)));
    if (machine.overlay) fs.cpSync(machine.overlay, own, { recursive: true });
    await giveToHostRoot(own);
    await run("mount", [
      "-t",
      "overlay",
      "-o",
      `lowerdir=${this.layers},upperdir=${own},workdir=${work}`,
      "host",
      root,
    ]);
    return new System(root);
  }
}

/** On a system that has booted before, the new instance id makes cloud-init do its work again. */
export function seed(system: System, machine: RunningMachine): void {
  const metaData = {
    "instance-id": machine.id,
    "local-hostname": hostNameOf(machine),
    "public-keys": machine.loginKeys,
  };
  system.write("var/lib/cloud/seed/nocloud/meta-data", JSON.stringify(metaData));
  system.write("var/lib/cloud/seed/nocloud/user-data", machine.userData ?? "");
}

/** What this machine's image would have built in. User data overrides it. */
function imageConfig({ imageUsers: [name] = [], imageHostKey }: RunningMachine): object {
  return {
    ...(name === "root" ? { disable_root: false } : { system_info: { default_user: name ? { name } : {} } }),
    ...(imageHostKey && { ssh_keys: { ecdsa_private: imageHostKey } }),
  };
}
