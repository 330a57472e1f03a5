import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { guestDirectory } from "../cache";
import { runAsRoot, type Source } from "../install/sources";
import { attempt, type Result } from "../process";

const buildScript = join(__dirname, "build-image.sh");

export const guestImage: Source = {
  recipe: readFileSync(buildScript, "utf8"),
  async install() {
    mkdirSync(guestDirectory, { recursive: true });
    // In a mount namespace, so that an interrupted build leaves nothing mounted.
    await runAsRoot(["unshare", "--mount", "sh", buildScript, guestDirectory]);
  },
};

/** Has the guest's own cloud-init judge user data, with no need to boot it or to install cloud-init here. */
export function checkUserData(userData: string): Promise<Result> {
  const script = `mount -t tmpfs rig "$0/tmp" && cat >"$0/tmp/user-data" && chroot "$0" cloud-init schema -c /tmp/user-data`;
  return attempt("unshare", ["--mount", "sh", "-c", script, join(guestDirectory, "tree")], { input: userData });
}
