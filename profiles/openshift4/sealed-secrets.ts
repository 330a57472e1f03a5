import { parseAllDocuments } from "yaml";
import type { Cluster } from "../../model/cluster";
import { template } from "../../model/templates";
import { openshift4Settings } from "./settings";

/** The controller's Kubernetes objects, as one line of JSON each. */
export function renderSealedSecrets(cluster: Cluster): string {
  const { namespace, image } = openshift4Settings.of(cluster).sealedSecrets;
  const blanks: Record<string, string> = { name: namespace, namespace, image };
  return parseAllDocuments(template("openshift4/sealed-secrets.yaml"))
    .map((document) => JSON.stringify(document.toJS(), (key, value) => (value === "" ? (blanks[key] ?? "") : value)))
    .join("\n");
}
