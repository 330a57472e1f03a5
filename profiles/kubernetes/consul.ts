import type { Cluster } from "../../model/cluster";
import { shellWord } from "../../model/formats";
import type { Report } from "../../model/report";
import type { Step } from "../../model/schema";
import { template } from "../../model/templates";
import { kubernetesSettings } from "./settings";

export function consulSteps(cluster: Cluster): Step[] {
  const { join, datacenter, url = "", sha256 = "", encrypt } = kubernetesSettings.of(cluster).consul;
  if (join.length === 0) return [];
  const config = {
    server: false,
    datacenter,
    data_dir: "/var/consul",
    enable_syslog: true,
    bind_addr: '{{ GetDefaultInterfaces | include "type" "IPv4" | attr "address" }}',
    retry_join: join,
  };
  const inputs = { url, sha256, config: JSON.stringify(config), unit: template("kubernetes/consul.service") };
  const assignments = Object.entries(inputs).map(([name, value]) => `${name}=${shellWord(value)}\n`);
  const run = assignments.join("") + template("kubernetes/install-consul.sh");
  return [{ name: "Install the Consul client", run, secrets: encrypt ? ["consul_encrypt_key"] : [] }];
}

export function checkConsul(cluster: Cluster, report: Report): void {
  const consul = kubernetesSettings.of(cluster).consul;
  for (const key of consul.join.length > 0 ? (["url", "sha256"] as const) : []) {
    if (!consul[key])
      report.error(
        cluster,
        `kubernetes.consul.${key}`,
        "is missing. Name the Consul release to install, with its checksum.",
      );
  }
}
