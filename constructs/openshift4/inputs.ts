import type { Cluster } from "../../model/cluster";
import { inputsOf, type InputName } from "../../profiles/openshift4/inputs";
import { quoted } from "../text";

/**
 * The bare expression for an input: its variable or, if that is empty, its file.
 * A missing file gives empty text, because a running cluster must plan without its installation directory.
 */
export function readInput(cluster: Cluster, name: InputName, read = (path: string): string => `file(${path})`): string {
  const file = inputsOf(cluster).find((input) => input.name === name)?.file;
  if (file === undefined) return `var.${name}`;
  return `(var.${name} != "" ? var.${name} : try(${read(`pathexpand(${quoted(file)})`)}, ""))`;
}

/** Hexadecimal digits or nothing, and so safe in a script. */
export function bootstrapHash(cluster: Cluster): string {
  const hash = readInput(cluster, "openshift_bootstrap_sha512", (path) => `filesha512(${path})`);
  return `try(regex("^[0-9a-f]{128}", lower(trimspace(${hash}))), "")`;
}

export function packedBootstrap(cluster: Cluster): string {
  return readInput(cluster, "openshift_bootstrap_ignition", (path) => `base64gzip(file(${path}))`);
}

/** As JSON, which the helper can read with jq. */
export function kubeconfig(cluster: Cluster): string {
  return `try(jsonencode(yamldecode(${readInput(cluster, "openshift_kubeconfig")})), "")`;
}
