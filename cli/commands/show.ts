import { parseArgs } from "node:util";
import { findEnvironment } from "../../model/project";
import { summarize, type Summary } from "../../model/summary";
import { loadAloud } from "../../profiles/environments";
import { counted, layouts, type Layout } from "../layout";
import { formatOf, formatOptions, onlyArgument } from "../usage";

function yesOrNo(value: boolean): string {
  return value ? "yes" : "no";
}

/** Pools and the ranges that reach them. Every text in it is a checked name, port or range. */
function diagram({ hosts, ports }: Summary): string {
  const pools = [...new Set(hosts.map(({ pool }) => pool))];
  const boxes = pools.map((name, index) => {
    const members = hosts.filter(({ pool }) => pool === name);
    const roles = [...new Set(members.flatMap((host) => host.roles))].join(", ");
    return `    p${index}["${name}: ${counted(members.length, "host")}${roles && `<br>${roles}`}"]`;
  });
  const sources = [...new Set(ports.map(({ from }) => from))].filter((from) => from !== "cluster");
  const arrows = sources.flatMap((source, index) =>
    ["all", ...pools].flatMap((target, place) => {
      const open = ports
        .filter(({ from, pool }) => from === source && pool === target)
        .map((each) => `${each.protocol} ${each.ports}`);
      return open.length > 0
        ? [`  s${index}(["${source}"]) -- "${open.join(", ")}" --> ${place === 0 ? "cluster" : `p${place - 1}`}`]
        : [];
    }),
  );
  return ["```mermaid", "flowchart LR", "  subgraph cluster", ...boxes, "  end", ...arrows, "```"].join("\n");
}

function sections(summary: Summary, layout: Layout): string[] {
  const { hosts, ports, variables, environment, sequence } = summary;
  const table = (title: string, header: string[], rows: string[][]): string[] =>
    rows.length > 0 ? [layout.heading(title), layout.table(header, rows)] : [];
  return [
    ...table(
      "Hosts",
      ["Name", "Pool", "Roles", "Size", "Image", "Zone", "Guarded"],
      hosts.map((host) => [
        host.name,
        host.pool,
        host.roles.join(", "),
        host.size ?? "",
        host.image ?? "",
        host.zone ?? "",
        yesOrNo(host.guarded),
      ]),
    ),
    ...table(
      "Disks",
      ["Host", "Disk", "GiB", "Mount", "Guarded"],
      hosts.flatMap((host) =>
        host.disks.map((disk) => [host.name, disk.name, String(disk.sizeGiB), disk.mount ?? "", yesOrNo(disk.guarded)]),
      ),
    ),
    ...table(
      "Open ports",
      ["Protocol", "Ports", "From", "Pool", "For"],
      ports.map((port) => [port.protocol, port.ports, port.from, port.pool, port.purpose]),
    ),
    ...table(
      summary.backend === "cloud" ? `Variables to set in the workspace ${summary.state}` : "Variables",
      ["Name", "Kind", "Required", "Secret", "For"],
      [
        ...variables.map((each) => [
          each.name,
          "Terraform",
          yesOrNo(each.required),
          yesOrNo(each.secrecy !== "none"),
          each.description,
        ]),
        ...environment.map((each) => [
          each.name,
          "environment",
          yesOrNo(each.required),
          yesOrNo(each.secret),
          each.description,
        ]),
      ],
    ),
    layout.heading("Order of work"),
    layout.list(sequence),
  ];
}

export function run(args: string[]): number {
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options: formatOptions });
  const format = formatOf(values);
  const cluster = loadAloud([findEnvironment(onlyArgument(positionals, "environment"))])[0]?.cluster;
  if (!cluster) return 1;
  const summary = summarize(cluster);
  if (format === "json") {
    console.log(JSON.stringify(summary, undefined, 2));
    return 0;
  }
  const layout = layouts[format];
  const title = layout.heading(`${summary.name}: ${summary.profile} on ${summary.platform}, ${summary.backend} state`);
  console.log([title, ...(format === "markdown" ? [diagram(summary)] : []), ...sections(summary, layout)].join("\n\n"));
  return 0;
}
