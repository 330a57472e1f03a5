import { withRole, type Cluster, type Host } from "../../model/cluster";
import { template } from "../../model/templates";
import { allowedSources, balancedPorts, type BalancedPort } from "./access";
import { domainOf, helperAddresses, nodeAddress } from "./nodes";

/** Drops a failing member within 15 s, and takes a new one in quickly. */
const checkTiming = "inter 5s fastinter 1s downinter 1s fall 3 rise 2";

function servers(hosts: readonly Host[], port: number, suffix = ""): string[] {
  return hosts.map((host) => `server ${host.name} ${nodeAddress(host)}:${port}${suffix}`);
}

function controlPlaneBackend({ hosts }: Cluster, port: number, healthPath: string): string[] {
  return [
    "balance roundrobin",
    `option httpchk GET ${healthPath}`,
    // Only the health check is unverified: clients' TLS passes through untouched.
    `default-server check check-ssl verify none ${checkTiming}`,
    ...servers(withRole(hosts, "control-plane"), port),
    // The helper's scripts drop lines with this comment once bootstrapping has ended.
    ...servers(withRole(hosts, "bootstrap"), port, " backup # while bootstrapping"),
  ];
}

function ingressBackend({ hosts }: Cluster, port: number): string[] {
  const compute = withRole(hosts, "compute");
  return [
    "balance source",
    "option httpchk GET /healthz/ready",
    "option allbackups",
    `default-server check port 1936 ${checkTiming}`,
    ...servers(compute, port),
    // When a compact cluster gains compute nodes, its routers still run on the control plane.
    ...servers(withRole(hosts, "control-plane"), port, compute.length > 0 ? " backup" : ""),
  ];
}

function backend(cluster: Cluster, { name, port }: BalancedPort): string[] {
  if (name === "api") return controlPlaneBackend(cluster, port, "/readyz");
  if (name === "machine-config") return controlPlaneBackend(cluster, port, "/healthz");
  return ingressBackend(cluster, port);
}

export function renderHaproxy(cluster: Cluster): string {
  const sections = balancedPorts.map((balanced) =>
    [
      `listen ${balanced.name}`,
      ...helperAddresses(cluster).map((address) => `bind ${address}:${balanced.port}`),
      ...allowedSources(cluster, balanced).map((source) => `acl allowed src ${source}`),
      "tcp-request connection reject unless allowed",
      ...backend(cluster, balanced),
    ].join("\n  "),
  );
  return [`# Muster cluster: ${domainOf(cluster)}`, template("openshift4/haproxy.cfg").trim(), ...sections].join(
    "\n\n",
  );
}
