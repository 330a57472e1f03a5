import type { SigningRequest } from "./authority";
import { base64 } from "./installer";
import type { Requester } from "./kubernetes";
import type { World } from "./world";

export const requestsPath = "/apis/certificates.k8s.io/v1/certificatesigningrequests";

export interface CertificateRequest {
  readonly requester: Requester;
  readonly signerName: string;
  readonly usages: readonly string[];
  readonly subject: string;
  readonly names: readonly string[];
}

/** The first of a kubelet's two requests. */
export function clientRequest(node: string): CertificateRequest {
  const namespace = "openshift-machine-config-operator";
  return {
    requester: {
      user: `system:serviceaccount:${namespace}:node-bootstrapper`,
      group: `system:serviceaccounts:${namespace}`,
    },
    signerName: "kubernetes.io/kube-apiserver-client-kubelet",
    usages: ["digital signature", "client auth"],
    subject: `/O=system:nodes/CN=system:node:${node}`,
    names: [],
  };
}

export function servingRequest(node: string, address: string): CertificateRequest {
  return {
    ...clientRequest(node),
    requester: { user: `system:node:${node}`, group: "system:nodes" },
    signerName: "kubernetes.io/kubelet-serving",
    usages: ["digital signature", "server auth"],
    names: [node, address],
  };
}

export async function submit(world: World, name: string, wanted: CertificateRequest): Promise<SigningRequest> {
  const { requester, signerName, usages, subject, names } = wanted;
  const made = await world.authority.request(subject, names);
  const spec = { request: base64(made.request), signerName, usages };
  await world.kubernetes.send("POST", requestsPath, { metadata: { name }, spec }, requester);
  return made;
}

export async function isApproved({ kubernetes }: World, name: string): Promise<boolean> {
  const { status } = await kubernetes.send("GET", `${requestsPath}/${name}`);
  return status.conditions?.[0].type === "Approved";
}
