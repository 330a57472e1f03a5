import { File as LocalFile } from "@cdktf/provider-local/lib/file";
import { TerraformOutput } from "cdktf";
import { Construct } from "constructs";
import type { Cluster, LiveHost } from "../model/cluster";
import { renderFiles } from "../profiles/files";
import { local, pin } from "./elements";
import type { Logins } from "./logins";
import type { Machine } from "./machine";
import { expressionOf, interpolate, literal, quoted, slot, slotFor } from "./text";

export interface FilesProps {
  readonly cluster: Cluster;
  readonly machines: readonly Machine[];
  readonly logins: Logins;
  /** Where to write the files, seen from the stack's folder. Without it, they are only an output. */
  readonly folder?: string | undefined;
}

/** A deploy prints the files three times over. Past this many hosts, that buries the plan and takes longer than it. */
const mostHostsPrinted = 100;

function liveHost(scope: Construct, logins: Logins, machine: Machine): LiveHost {
  const text = (value: string): string => slotFor(scope, value);
  const { host, name = host.name, id, privateAddress, publicAddress, zone, disks } = machine;
  const login = logins.of(machine);
  return {
    host,
    name: text(name),
    id: text(id),
    fingerprint: slot(`substr(sha256(${expressionOf(scope, id)}), 0, 12)`),
    address: text(login.address),
    user: slot(login.user),
    hostKey: slot(login.hostKey),
    byHostKey: (ifKnown, otherwise) => slot(`${login.hostKey} != "" ? ${quoted(ifKnown)} : ${quoted(otherwise)}`),
    privateAddress: text(privateAddress),
    publicAddress: publicAddress && text(publicAddress),
    zone: zone && text(zone),
    devices: Object.fromEntries(disks.map(({ disk, devices }) => [disk.name, text(devices[0] ?? "")])),
  };
}

/** The inventories. They do not wait for readiness, since they are most needed when a host fails. */
export class Files extends Construct {
  /** Every file's text, by its path. */
  readonly output: TerraformOutput;

  constructor(scope: Construct, id: string, { cluster, machines, logins, folder }: FilesProps) {
    super(scope, id);
    const hosts = machines.map((machine) => liveHost(this, logins, machine));
    const contents = Object.entries(renderFiles(cluster, hosts, slot(logins.bastionUser))).map(([path, text]) => {
      const name = `file_${path.replace(/\W/g, "_")}`;
      const expression = local(new Construct(this, `${name}_text`), name, literal(text));
      if (folder !== undefined) {
        // No secret, but the output's change shows the same lines, and cdktf is slow to print many.
        const content = interpolate(`sensitive(${expression})`);
        const filename = literal(`${folder}/${path}`);
        pin(new LocalFile(this, name, { filename, content, filePermission: "0644", directoryPermission: "0755" }));
      }
      return [path, interpolate(expression)];
    });
    const description = "The text of each emitted file, by its path.";
    const sensitive = hosts.length > mostHostsPrinted || undefined;
    this.output = pin(
      new TerraformOutput(this, "files", { description, sensitive, value: Object.fromEntries(contents) }),
    );
  }
}
