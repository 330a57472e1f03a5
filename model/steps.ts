import type { Cluster, Host } from "./cluster";
import type { Step } from "./schema";

/** The user's steps, then the profile's. */
export function stepsOf(cluster: Cluster, host: Host): Step[] {
  const own = host.settings.steps.map((step) => (typeof step === "string" ? { run: step } : step));
  return [...own, ...(cluster.profile.steps?.(host, cluster) ?? [])];
}

export function stepTitle({ name, run }: Step): string {
  return name ?? run?.trim().split("\n")[0]?.slice(0, 60) ?? "reboot";
}

export function secretsOf(steps: readonly Step[]): string[] {
  return [...new Set(steps.flatMap(({ secrets = [] }) => secrets))];
}

/** Whether a script or a piece of cloud-config speaks of a reboot, and so may cause one. */
export function mentionsReboot(text: string): boolean {
  return /reboot|shutdown|kexec|init 6/.test(text);
}
