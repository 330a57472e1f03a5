import type { ClusterDiff, JudgedChange } from "../model/diff";
import { counted, type Layout } from "./layout";

export const driftNotice =
  "This compares files only. It cannot see drift: changes made outside Terraform, or an old version that was never deployed.";

function cells({ action, refused, causes }: JudgedChange): string[] {
  return [refused ? `${action} (refused)` : action, causes.join(", ")];
}

function tally({ hosts, disks }: ClusterDiff): string {
  const counts = Object.entries({ host: hosts, disk: disks }).flatMap(([noun, changes]) =>
    [...new Set(changes.map(({ action }) => action))].map(
      (action) => `${counted(changes.filter((change) => change.action === action).length, noun)} ${action}`,
    ),
  );
  return counts.join(", ") || "no host or disk changes";
}

export function reportDiff(diff: ClusterDiff, layout: Layout): string[] {
  const { hosts, disks, ports, newHostsOnly, warnings } = diff;
  const paragraphs = [
    ...(newHostsOnly.length > 0 ? [`For new and rebuilt hosts only: ${newHostsOnly.join(", ")}.`] : []),
    ...(diff.refused ? ["Terraform will refuse this plan.", ...diff.refusals] : []),
    ...warnings.map((warning) => `Warning: ${warning}`),
  ];
  const table = (header: string[], rows: string[][]): string[] => (rows.length > 0 ? [layout.table(header, rows)] : []);
  return [
    layout.heading(`${diff.name}: ${tally(diff)}`),
    ...table(
      ["Host", "Is", "Because of"],
      hosts.map((change) => [change.host, ...cells(change)]),
    ),
    ...table(
      ["Disk", "On", "Is", "Because of"],
      disks.map((change) => [change.disk ?? "", change.host, ...cells(change)]),
    ),
    ...table(
      ["Port", "From", "Pool", "Is", "For"],
      ports.map((port) => [`${port.protocol} ${port.ports}`, port.from, port.pool, port.action, port.purpose]),
    ),
    ...paragraphs.map(layout.paragraph),
  ];
}
