import { stateLocation } from "./backend";
import { representatives, type Cluster, type Variable } from "./cluster";
import { firewallRules, formatPorts, type Rule } from "./firewall";
import { stepsOf, stepTitle } from "./steps";
import { environmentOf, variablesOf, type EnvironmentVariable } from "./variables";

export interface HostSummary {
  readonly name: string;
  readonly fqdn: string;
  readonly pool: string;
  readonly number: number;
  readonly roles: readonly string[];
  readonly size: string | undefined;
  readonly image: string | undefined;
  readonly zone: string | undefined;
  readonly guarded: boolean;
  readonly disks: readonly { name: string; sizeGiB: number; mount: string | undefined; guarded: boolean }[];
}

export interface PortSummary {
  readonly protocol: string;
  readonly ports: string;
  readonly from: string;
  readonly pool: string;
  readonly purpose: string;
}

/** What `muster show` tells of a cluster. */
export interface Summary {
  readonly name: string;
  readonly platform: string;
  readonly profile: string;
  readonly backend: string;
  /** Where the backend keeps the state. */
  readonly state: string;
  readonly hosts: readonly HostSummary[];
  readonly ports: readonly PortSummary[];
  readonly variables: readonly Variable[];
  readonly environment: readonly EnvironmentVariable[];
  readonly sequence: readonly string[];
}

export function summarizeRule(rule: Rule): PortSummary {
  return {
    protocol: rule.protocol,
    ports: formatPorts(rule),
    from: rule.source,
    pool: rule.pool ?? "all",
    purpose: rule.purpose,
  };
}

function usualSequence(cluster: Cluster): string[] {
  const making = ["Make the firewall, the machines and their disks", "Write the inventories"];
  if (!cluster.settings.readiness) return making;
  const poolsByStep = new Map<string, Set<string>>();
  for (const host of representatives(cluster)) {
    for (const step of stepsOf(cluster, host)) {
      const title = `${stepTitle(step)}${step.reboot && step.run ? ", then reboot" : ""}`;
      poolsByStep.set(title, (poolsByStep.get(title) ?? new Set<string>()).add(host.pool.name));
    }
  }
  return [
    ...making,
    "On each host: log in, wait for first boot, and install the keys",
    ...(cluster.hosts.some(({ disks }) => disks.length > 0) ? ["Format blank disks, and mount them"] : []),
    ...[...poolsByStep].map(([title, pools]) => `${title} (${[...pools].join(", ")})`),
  ];
}

export function summarize(cluster: Cluster): Summary {
  return {
    name: cluster.name,
    platform: cluster.platform.name,
    profile: cluster.profile.name,
    backend: cluster.settings.backend.type,
    state: stateLocation(cluster),
    hosts: cluster.hosts.map(
      ({ name, fqdn, pool, number, roles, zone, guarded, disks, settings: { size, image } }) => ({
        ...{ name, fqdn, pool: pool.name, number, roles, size, image, zone, guarded },
        disks: disks.map((disk) => ({
          name: disk.name,
          sizeGiB: disk.settings.sizeGiB,
          mount: disk.settings.mount,
          guarded: disk.guarded,
        })),
      }),
    ),
    ports: firewallRules(cluster).map(summarizeRule),
    variables: variablesOf(cluster),
    environment: environmentOf(cluster),
    sequence: cluster.profile.sequence?.(cluster) ?? usualSequence(cluster),
  };
}
