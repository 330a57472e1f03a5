import type { Backend } from "./backend";
import type { Cluster, Variable } from "./cluster";
import { parallelismOf } from "./parallelism";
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

/** A variable of the process that runs Terraform. */
export interface EnvironmentVariable {
  readonly name: string;
  readonly description: string;
  readonly required: boolean;
  readonly secret: boolean;
}

const backendCredentials: Partial<Record<Backend["type"], readonly string[]>> = {
  s3: ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"],
  azurerm: ["ARM_ACCESS_KEY"],
  http: ["TF_HTTP_USERNAME", "TF_HTTP_PASSWORD"],
};

/** Only a remote worker must have them: elsewhere a provider may find its credentials in a file or a login. */
export function environmentOf(cluster: Cluster): EnvironmentVariable[] {
  const { name: platform, credentials } = cluster.platform;
  const { type } = cluster.settings.backend;
  const isRemote = type === "cloud";
  const credential = (name: string, user: string): EnvironmentVariable => ({
    name,
    description: `Credentials for ${user}.`,
    required: isRemote,
    secret: /(?:SECRET|TOKEN|PASSWORD|_KEY)$/.test(name),
  });
  const forBackend = (backendCredentials[type] ?? []).filter((name) => !credentials.includes(name));
  const description = `Set it to ${parallelismOf(cluster)}, to make all hosts at once.`;
  return [
    ...credentials.map((name) => credential(name, platform)),
    ...forBackend.map((name) => credential(name, `the ${type} backend`)),
    ...(isRemote ? [{ name: "TFE_PARALLELISM", description, required: false, secret: false }] : []),
  ];
}
