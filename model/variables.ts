import type { Cluster, Variable } from "./cluster";
import { secretsOf, stepsOf } from "./steps";

/** Every Terraform variable that the cluster's stack declares. */
export function variablesOf(cluster: Cluster): Variable[] {
  const { ssh, readiness, backend } = cluster.settings;
  // A remote worker has no key files to fall back on.
  const required = backend.type === "cloud";
  const variables: Variable[] = [];
  if (!ssh.publicKeys && !cluster.profile.bringsOwnKeys) {
    variables.push({
      name: "ssh_public_key",
      description: "The public key that may log in.",
      secrecy: "none",
      required,
    });
  }
  if (readiness && !ssh.agent) {
    const description = "The private key with which readiness logs in.";
    variables.push({ name: "ssh_private_key", description, secrecy: "ephemeral", required });
  }
  for (const name of readiness ? secretsOf(cluster.hosts.flatMap((host) => stepsOf(cluster, host))) : []) {
    const description = `Given to steps as ${name.toUpperCase()}.`;
    variables.push({ name, description, secrecy: "ephemeral", required: true });
  }
  variables.push(...(cluster.platform.variables?.(cluster) ?? []), ...(cluster.profile.variables?.(cluster) ?? []));
  return [...new Map(variables.map((variable) => [variable.name, variable])).values()];
}
