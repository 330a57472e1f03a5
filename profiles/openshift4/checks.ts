import { isIP } from "node:net";
import { representatives, withRole, type Cluster, type Host } from "../../model/cluster";
import { clientRanges } from "../../model/firewall";
import { listedAddress, vsphereSettings } from "../../model/platforms/vsphere";
import type { Report } from "../../model/report";
import { balancedPorts } from "./access";
import { dnsNames, forwardZone, reverseName, reverseZone } from "./dns";
import { domainOf, helperAddresses, nodeKinds, roleOf } from "./nodes";
import { openshift4Settings } from "./settings";

export const minRootGiB = 100;
export const minHardwareVersion = 15;
/** A node's name is also the value of its label kubernetes.io/hostname. */
const maxNodeName = 63;

function checkLayout(cluster: Cluster, report: Report): void {
  const count = (role: string): number => withRole(cluster.hosts, role).length;
  const complain = (role: string, message: string, severity: "error" | "warn" = "error"): void => {
    const pool = withRole(cluster.hosts, role)[0]?.pool;
    report[severity](pool ?? cluster, pool ? "count" : "pools", message);
  };
  if (openshift4Settings.of(cluster).bootstrap === "done") {
    if (count("bootstrap") > 0)
      complain("bootstrap", "still has a bootstrap host. Give that role to a pool, not a host.");
  } else if (count("bootstrap") !== 1) {
    const remedy =
      'Keep a pool named bootstrap with one host, or for a running cluster set "openshift4.bootstrap: done".';
    complain("bootstrap", `a new cluster needs one bootstrap host, not ${count("bootstrap")}. ${remedy}`);
  }
  if (count("control-plane") < 3 || count("control-plane") > 5) {
    complain(
      "control-plane",
      `OpenShift needs 3 to 5 control-plane hosts, not ${count("control-plane")}. Give the pool master 3.`,
    );
  }
  if (count("compute") === 1) {
    complain("compute", "the two routers need two compute nodes, unless the control plane is schedulable.", "warn");
  }
}

function checkName(cluster: Cluster, host: Host, report: Report): void {
  const fail = (message: string): void => report.error(host, host.settings.name ? "name" : "", message);
  if (/[A-Z_]/.test(host.name))
    fail(`Kubernetes refuses the node name "${host.name}". Use lower case, and no underscore.`);
  if (["api", "api-int", "apps"].includes(host.name))
    fail(`the name ${host.name} is the load balancer's. Choose another.`);
  if (host.fqdn.length > maxNodeName) {
    report.error(
      cluster,
      "domain",
      `makes a node name of ${host.fqdn.length} characters, and the limit is ${maxNodeName}. Shorten it.`,
    );
  }
}

function checkAddress(cluster: Cluster, host: Host, report: Report): void {
  const { address: own, subnet, nameservers } = vsphereSettings.of(host);
  const address = listedAddress(host);
  const setting = own === undefined ? "vsphere.firstAddress" : "vsphere.address";
  if (address === undefined) {
    // With a subnet, the platform has said so already.
    if (subnet === undefined)
      report.error(
        host,
        setting,
        "is missing. DNS and HAProxy need each node's address: give the ones that DHCP reserves.",
      );
  } else if (helperAddresses(cluster).includes(address)) {
    report.error(host, setting, `gives ${host.name} the helper's address. Choose another.`);
  }
  if (subnet !== undefined && nameservers.length === 0) {
    report.error(
      cluster,
      "vsphere.nameservers",
      "is missing, and a node cannot find api-int without DNS. List your servers.",
    );
  }
}

function checkSize(host: Host, report: Report): void {
  const role = roleOf(host);
  const { cores, memoryMiB, hardwareVersion } = vsphereSettings.of(host);
  for (const [setting, value, least] of [
    ["vsphere.cores", cores, nodeKinds[role].cores],
    ["vsphere.memoryMiB", memoryMiB, nodeKinds[role].memoryMiB],
    ["vsphere.hardwareVersion", hardwareVersion, minHardwareVersion],
    ["rootDisk.sizeGiB", host.settings.rootDisk.sizeGiB, minRootGiB],
  ] as const) {
    if (value === undefined || value >= least) continue;
    report.error(host, setting, `${value} is too little for a ${role} node. Write at least ${least}.`);
  }
}

/** Nodes run neither cloud-init nor readiness, so these would be ignored. */
function checkUnusable(host: Host, report: Report): void {
  const { steps, cloudInit, rerunSteps, ssh, firewall, readiness } = host.settings;
  const unmanaged = "OpenShift manages its nodes itself.";
  const inMachineConfig = `${unmanaged} Remove this, and use a MachineConfig.`;
  if (steps.length > 0) report.error(host, "steps", inMachineConfig);
  if (rerunSteps > 0) report.error(host, "rerunSteps", inMachineConfig);
  if (Object.keys(cloudInit).length > 0) report.error(host, "cloudInit", inMachineConfig);
  for (const { name, settings } of host.disks)
    if (settings.mount) report.error(host, `disks.${name}.mount`, inMachineConfig);
  if (ssh.publicKeys)
    report.error(host, "ssh.publicKeys", `${unmanaged} Put the key in install-config.yaml, as sshKey.`);
  if (ssh.bastion.pool)
    report.error(host, "ssh.bastion.pool", "the helper is set up before any node exists. Use ssh.bastion.host.");
  if (firewall.rules.length > 0)
    report.error(host, "firewall.rules", "only the load balancer's ports are managed. Use firewall.allowFrom.");
  if (!readiness)
    report.error(
      host,
      "readiness",
      "OpenShift cannot install unless the deploy reaches the helper. Remove this, and use ssh.bastion.host.",
    );
}

function checkDns(cluster: Cluster, report: Report): void {
  const { server, tsig, kerberos } = openshift4Settings.of(cluster).dns;
  const fail = (setting: string, message: string): void => report.error(cluster, `openshift4.dns.${setting}`, message);
  const credentials = [tsig.keyName, kerberos.realm].filter((each) => each !== undefined).length;
  if (kerberos.user !== undefined && kerberos.realm === undefined)
    fail("kerberos.realm", "is missing. Name the user's realm.");
  else if (server === undefined) {
    if (credentials > 0) fail("server", "is missing. Name the server that takes the signed updates.");
  } else if (credentials !== 1)
    fail("server", "needs one way to sign updates. Give either tsig.keyName or kerberos.realm.");
  else if (kerberos.realm !== undefined && isIP(server))
    fail("server", "Kerberos finds a service by name. Write the server's FQDN.");

  if (!`.${domainOf(cluster)}`.endsWith(`.${forwardZone(cluster)}`)) {
    fail("zone", `does not hold ${domainOf(cluster)}. Write that domain, or one of its parents.`);
  }
  const stray = dnsNames(cluster).find(
    ({ address, hasPointer }) => address && hasPointer && !reverseZone(cluster, address),
  );
  if (stray) fail("reverseZones", `none holds ${reverseName(stray.address)}, for ${stray.fqdn}. Add its zone.`);
}

function checkHelper(cluster: Cluster, report: Report): void {
  const { httpPort } = openshift4Settings.of(cluster).helper;
  if ([22, ...balancedPorts.map(({ port }) => port)].includes(httpPort)) {
    report.error(
      cluster,
      "openshift4.helper.httpPort",
      `SSH or HAProxy has port ${httpPort}. Choose another, such as 8080.`,
    );
  }
  if (clientRanges(cluster).length === 0) {
    report.warn(
      cluster,
      "firewall.allowFrom",
      "only the nodes and the helper can reach the API and the console. List your users' ranges.",
    );
  }
}

export function check(cluster: Cluster, report: Report): void {
  const { domain } = cluster.settings;
  if (domain === undefined || !/^[^A-Z]+\.[^A-Z]+$/.test(domain)) {
    const wanted = "Write <metadata.name>.<baseDomain> from install-config.yaml, in lower case.";
    report.error(cluster, "domain", `${domain === undefined ? "is missing" : "is not a cluster's domain"}. ${wanted}`);
    return;
  }
  checkLayout(cluster, report);
  for (const host of cluster.hosts) {
    if (host.roles.length !== 1)
      report.error(
        host,
        "roles",
        `a node has one role, not ${host.roles.length}. Write bootstrap, control-plane or compute.`,
      );
    checkName(cluster, host, report);
    checkAddress(cluster, host, report);
  }
  for (const host of representatives(cluster)) {
    if (Object.hasOwn(nodeKinds, roleOf(host))) checkSize(host, report);
    checkUnusable(host, report);
  }
  checkDns(cluster, report);
  checkHelper(cluster, report);
}
