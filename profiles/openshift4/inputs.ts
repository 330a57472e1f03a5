// What the deploy reads that must stay out of the synthesized JSON.
import type { Cluster, Variable } from "../../model/cluster";
import { bootstrapNode } from "./nodes";
import { openshift4Settings } from "./settings";

export interface Input extends Variable {
  /** Read when the variable is empty. */
  readonly file: string | undefined;
}

export type InputName =
  | "openshift_bootstrap_ignition"
  | "openshift_bootstrap_sha512"
  | "openshift_master_ignition"
  | "openshift_worker_ignition"
  | "openshift_kubeconfig"
  | "sealed_secrets_certificate"
  | "sealed_secrets_key";

export function inputsOf(cluster: Cluster): Input[] {
  const { installDirectory, sealedSecrets } = openshift4Settings.of(cluster);
  const installed = (name: string): string | undefined => installDirectory && `${installDirectory}/${name}`;
  const input = (name: InputName, secrecy: Input["secrecy"], path: string | undefined, description: string): Input => {
    // A remote worker has none of the operator's files.
    const file = cluster.settings.backend.type === "cloud" ? undefined : path;
    return { name, description, secrecy, file, required: file === undefined };
  };
  const bootstrapFile = installed("bootstrap.ign");
  const forBootstrap = [
    input("openshift_bootstrap_ignition", "ephemeral", bootstrapFile, "The output of: gzip -c bootstrap.ign | base64"),
    input("openshift_bootstrap_sha512", "none", bootstrapFile, "The SHA-512 of bootstrap.ign, in hexadecimal."),
  ];
  const forSealedSecrets = [
    input("sealed_secrets_certificate", "none", sealedSecrets.certificateFile, "The sealing certificate, as PEM."),
    input("sealed_secrets_key", "ephemeral", sealedSecrets.keyFile, "The sealing key, as PEM."),
  ];
  return [
    ...(bootstrapNode(cluster) ? forBootstrap : []),
    input("openshift_master_ignition", "sensitive", installed("master.ign"), "The text of master.ign."),
    input("openshift_worker_ignition", "sensitive", installed("worker.ign"), "The text of worker.ign."),
    input("openshift_kubeconfig", "ephemeral", installed("auth/kubeconfig"), "The text of auth/kubeconfig."),
    ...(sealedSecrets.install ? forSealedSecrets : []),
  ];
}

function dnsVariables(cluster: Cluster): Variable[] {
  const { tsig, kerberos } = openshift4Settings.of(cluster).dns;
  const secrecy = "ephemeral";
  if (tsig.keyName !== undefined) {
    return [{ name: "dns_key_secret", description: "The TSIG key's secret, in base64.", secrecy, required: true }];
  }
  if (kerberos.user === undefined) return [];
  const description = "The Kerberos password, unless DNS_UPDATE_KEYTAB names a keytab.";
  return [{ name: "dns_password", description, secrecy, required: false }];
}

export function variables(cluster: Cluster): Variable[] {
  const inputs = inputsOf(cluster).map(({ name, description, secrecy, required }) => ({
    name,
    description,
    secrecy,
    required,
  }));
  return [...inputs, ...dnsVariables(cluster)];
}
