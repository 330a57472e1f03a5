import { Agent } from "node:https";
import { join } from "node:path";
import type { Certificate } from "../../certificate";
import type { RigContext } from "../../stand-in";
import { waitFor } from "../../wait";
import type { Authority } from "./authority";
import { call } from "./http";

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- the API server checks these shapes
export type KubernetesObject = any;

export interface Requester {
  readonly user: string;
  readonly group: string;
}

const mediaTypes: Readonly<Record<string, string>> = { PATCH: "application/merge-patch+json" };

function openShiftKind(kind: string): object {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  const versions = [{ name: "v1", served: true, storage: true, schema }];
  return {
    metadata: { name: `${plural}.config.openshift.io` },
    spec: { group: "config.openshift.io", scope: "Cluster", names: { kind, plural }, versions },
  };
}

/** The real etcd and kube-apiserver, on loopback. Nodes that play the control plane pass port 6443 on to it. */
export class Kubernetes {
  private readonly agent: Agent;

  private constructor(
    readonly port: number,
    readonly admin: Certificate,
    authority: Authority,
  ) {
    this.agent = new Agent({ keepAlive: true, ca: authority.root.cert, cert: admin.cert, key: admin.key });
  }

  static async start(context: RigContext, authority: Authority, domain: string): Promise<Kubernetes> {
    const [etcdPort, peerPort, port] = [await context.freePort(), await context.freePort(), await context.freePort()];
    const etcd = `http://127.0.0.1:${etcdPort}`;
    const flags = (values: Record<string, string | number>): string[] =>
      Object.entries(values).map(([name, value]) => `--${name}=${value}`);
    const etcdFlags = flags({
      "data-dir": join(context.directory, "etcd"),
      "listen-client-urls": etcd,
      "advertise-client-urls": etcd,
      "listen-peer-urls": `http://127.0.0.1:${peerPort}`,
    });
    await context.daemon("etcd", etcdFlags, { port: etcdPort });

    const serving = await authority.issue("/CN=api", [`api.${domain}`, `api-int.${domain}`, "127.0.0.1"]);
    const admin = await authority.issue("/O=system:masters/CN=system:admin");
    const serverFlags = flags({
      "etcd-servers": etcd,
      "bind-address": "127.0.0.1",
      "advertise-address": "127.0.0.1",
      "endpoint-reconciler-type": "none",
      "secure-port": port,
      "tls-cert-file": serving.certFile,
      "tls-private-key-file": serving.keyFile,
      "client-ca-file": authority.root.certFile,
      "authorization-mode": "RBAC",
      "service-account-issuer": "https://kubernetes.default.svc",
      "service-account-key-file": serving.certFile,
      "service-account-signing-key-file": serving.keyFile,
      "service-cluster-ip-range": "172.30.0.0/16",
      // As in OpenShift: the server verifies kubelets, and reaches them by address.
      "kubelet-certificate-authority": authority.root.certFile,
      "kubelet-preferred-address-types": "InternalIP",
    });
    await context.daemon("kube-apiserver", serverFlags, { port });
    const kubernetes = new Kubernetes(port, admin, authority);
    await kubernetes.furnish();
    return kubernetes;
  }

  async send(method: string, path: string, body?: object, as?: Requester): Promise<KubernetesObject> {
    const headers = {
      "Content-Type": mediaTypes[method] ?? "application/json",
      ...(as && { "Impersonate-User": as.user, "Impersonate-Group": as.group }),
    };
    const answer = await call(
      `https://127.0.0.1:${this.port}${path}`,
      { method, headers, agent: this.agent },
      JSON.stringify(body),
    );
    return answer.startsWith("{") ? JSON.parse(answer) : answer;
  }

  /** Undefined when there is no such object. */
  find(path: string): Promise<KubernetesObject> {
    return this.send("GET", path).catch(() => undefined);
  }

  async list(path: string): Promise<KubernetesObject[]> {
    return (await this.send("GET", path)).items;
  }

  /** Makes the object in this collection, or merges it into the one of that name. */
  async put(collection: string, object: KubernetesObject): Promise<void> {
    const path = `${collection}/${object.metadata.name}`;
    await ((await this.find(path)) ? this.send("PATCH", path, object) : this.send("POST", collection, object));
  }

  private async furnish(): Promise<void> {
    await waitFor("kube-apiserver to be ready", () => this.find("/readyz"));
    for (const kind of ["ClusterVersion", "ClusterOperator"]) {
      await this.send("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", openShiftKind(kind));
      await waitFor(`the kind ${kind}`, () => this.find(`/apis/config.openshift.io/v1/${kind.toLowerCase()}s`));
    }
    // Anyone may ask for a certificate, so that only the approver stands between a stranger and the cluster.
    await this.send("POST", "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings", {
      metadata: { name: "anyone-may-ask" },
      roleRef: { kind: "ClusterRole", name: "system:node-bootstrapper" },
      subjects: [{ kind: "Group", name: "system:authenticated" }],
    });
  }
}
