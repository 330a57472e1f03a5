// Takes the place of vSphere's constructs and simulator, so that the profile is tested where that provider is absent.
// A machine is a file: it runs for as long as Terraform keeps it.
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { File } from "@cdktf/provider-local/lib/file";
import { LocalProvider } from "@cdktf/provider-local/lib/provider";
import { addressOf, pin } from "../../../constructs/elements";
import type { PlatformBuilder } from "../../../constructs/machine";
import { interpolate, quoted } from "../../../constructs/text";
import { nodeAddress } from "../../../profiles/openshift4/nodes";
import type { RigContext, RunningMachine } from "../../../rig/stand-in";

export const builder: PlatformBuilder = {
  restartsFor: [],
  provider: (scope) => new LocalProvider(scope, "machines", { alias: "machines" }),
  machines: (scope, { cluster, firstBoot, generationMarker }) =>
    cluster.hosts.map((host) => {
      const fields = `id = uuid(), name = "${host.fqdn}", addresses = ["${nodeAddress(host)}"]`;
      const resource = pin(
        new File(scope, host.id, {
          filename: `../../../machines/${host.id}`,
          content: interpolate(`jsonencode({ ${fields}, userData = ${firstBoot(host).expression} })`),
          lifecycle: {
            preventDestroy: host.guarded,
            ignoreChanges: ["content"],
            replaceTriggeredBy: [generationMarker(host)],
          },
        }),
      );
      const id = interpolate(`${addressOf(resource)}.id`);
      const loginRecord = quoted(firstBoot(host).loginRecord);
      return { host, id, loginRecord, privateAddress: nodeAddress(host), disks: [], resource };
    }),
};

export async function startStandIn({ environmentFile, hosts }: RigContext) {
  const folder = join(environmentFile, "../../machines");
  mkdirSync(folder);
  let running: RunningMachine[] = [];
  const follow = () => {
    const before = running;
    try {
      running = readdirSync(folder).map((file) => JSON.parse(readFileSync(join(folder, file), "utf8")));
    } catch {
      // Terraform is halfway through a file.
      return running;
    }
    for (const { id } of before) if (!running.some((machine) => machine.id === id)) hosts.remove(id);
    for (const machine of running) hosts.put({ ...machine, loginKeys: [], disks: [], cloudInit: false });
    return running;
  };
  const timer = setInterval(follow, 100);
  return { env: {}, machines: async () => follow(), stop: async () => clearInterval(timer) };
}
