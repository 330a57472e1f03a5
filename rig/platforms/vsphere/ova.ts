import { createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { parseDocument } from "yaml";
import { run } from "../../process";
import type { RigContext } from "../../stand-in";

/** The rig has no route to the OVA that a file names, so it points its copy of the file at a blank one. */
export async function substituteOva(context: RigContext): Promise<void> {
  const document = parseDocument(await readFile(context.environmentFile, "utf8"));
  if (!document.hasIn(["vsphere", "ova", "url"])) return;

  await writeFile(join(context.directory, "disk.raw"), Buffer.alloc(512));
  const file = join(context.directory, "blank.ova");
  await run("tar", [
    "--format=ustar",
    "-cf",
    file,
    "-C",
    __dirname,
    "appliance.ovf",
    "-C",
    context.directory,
    "disk.raw",
  ]);
  const body = await readFile(file);
  const mirror = await context.serve({ tls: true });
  mirror.route("GET", "/*", () => ({ body }));

  document.setIn(["vsphere", "ova", "url"], `${mirror.url}/blank.ova`);
  document.setIn(["vsphere", "ova", "sha256"], createHash("sha256").update(body).digest("hex"));
  await writeFile(context.environmentFile, document.toString());
}
