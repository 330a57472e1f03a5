import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { providerVersions } from "../../../constructs/provider-versions";
import { type FileSettings, readSettings } from "../../../rig/environment-file";
import type { Rig } from "../../../rig/rig";
import { publicKeyLines } from "../../support/keys";

const folder = join(__dirname, "..", "format-1");

/** The stored file, after the changelog's upgrade steps. The rig swaps in its own host key. */
export function format1File(name: string): FileSettings {
  const settings = readSettings(join(folder, `${name}.yaml`));
  if (settings.ssh?.bastion?.host) settings.ssh.bastion.hostKey = publicKeyLines.ecdsa;
  return settings;
}

/** Each text of the stored file that the rig's copy has another in place of, with that other. */
function placeholders(stored: any, present: any): [string, string][] {
  if (typeof stored === "string") return typeof present === "string" && present !== stored ? [[stored, present]] : [];
  return Object.entries(stored ?? {}).flatMap(([key, value]) => placeholders(value, present?.[key]));
}

/** Deploys the JSON that format 1 made of the rig's file, and leaves today's JSON in its place. */
export async function deployFormat1(rig: Rig, stack = rig.name) {
  let text = readFileSync(join(folder, `${stack}.tf.json`), "utf8");
  // The longest first, since one path may begin with another.
  const swaps = placeholders(format1File(rig.name), rig.file.read()).sort(([a], [b]) => b.length - a.length);
  for (const [placeholder, value] of swaps) text = text.replaceAll(placeholder, value);

  // A host that does not answer then fails the test in two minutes, not ten.
  const json = JSON.parse(text.replaceAll('"timeout": "600s"', '"timeout": "120s"'));
  const needed = json.terraform.required_providers;
  // The rig holds one version of each provider, which is today's.
  for (const name of Object.keys(needed)) needed[name] = (providerVersions as FileSettings)[name] ?? needed[name];
  writeFileSync(join(rig.terraform.directory, "cdk.tf.json"), JSON.stringify(json, null, 2));
  // Format 1 let a bastion reboot under the connections to the hosts behind it.
  const bastion = rig.file.read().ssh?.bastion?.pool;
  if (bastion) await rig.terraform.run("apply", `-target=null_resource.${bastion}_1_ready`);
  await rig.terraform.run("apply");
  rig.synth();
}
