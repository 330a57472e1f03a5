// One pass of each controller that Muster waits for.
import type { KubernetesObject } from "./kubernetes";
import type { World } from "./world";

const bootstrapPath = "/api/v1/namespaces/kube-system/configmaps";

function conditions(values: Readonly<Record<string, boolean>>, message: string): object {
  return {
    conditions: Object.entries(values).map(([type, holds]) => ({ type, status: holds ? "True" : "False", message })),
  };
}

export async function reportBootstrap({ kubernetes, stalled }: World, registeredMasters: number): Promise<boolean> {
  const isComplete = registeredMasters >= 3 && !stalled.has("bootstrap");
  const data = { status: isComplete ? "complete" : "progressing" };
  await kubernetes.put(bootstrapPath, { metadata: { name: "bootstrap" }, data });
  return isComplete;
}

export async function reportOperators({ kubernetes, stalled }: World): Promise<void> {
  const nodes = await kubernetes.list("/api/v1/nodes");
  const isReady = (node: KubernetesObject): boolean => node.status.conditions?.[0].status === "True";
  const isInstalled = nodes.length > 0 && nodes.every(isReady) && !stalled.has("operators");
  for (const [kind, name, status] of [
    ["ClusterOperator", "etcd", conditions({ Available: true, Progressing: false }, "")],
    ["ClusterOperator", "ingress", conditions({ Available: isInstalled, Progressing: false }, "no router is running")],
    ["ClusterVersion", "version", conditions({ Available: true, Progressing: !isInstalled }, "working towards 4.20")],
  ] as const) {
    const object = { apiVersion: "config.openshift.io/v1", kind, metadata: { name }, status };
    await kubernetes.put(`/apis/config.openshift.io/v1/${kind.toLowerCase()}s`, object);
  }
}

/** No pod runs: a Deployment is only reported as rolled out. */
export async function reportDeployments({ kubernetes, stalled }: World): Promise<void> {
  if (stalled.has("controller")) return;
  for (const { metadata, spec } of await kubernetes.list("/apis/apps/v1/deployments")) {
    const { replicas } = spec;
    const counts = { replicas, updatedReplicas: replicas, readyReplicas: replicas, availableReplicas: replicas };
    const path = `/apis/apps/v1/namespaces/${metadata.namespace}/deployments/${metadata.name}/status`;
    await kubernetes.send("PATCH", path, { status: { ...counts, observedGeneration: metadata.generation } });
  }
}
