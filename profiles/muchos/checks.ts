import { bastionOf, representatives, withRole, type Cluster, type Pool } from "../../model/cluster";
import { namesOf, scaleSetPlace } from "../../model/platforms/azure/layout";
import { azureSettings } from "../../model/platforms/azure/settings";
import type { Report } from "../../model/report";
import { haRoles, leaderRoles, requiredRoles } from "./roles";
import { localNvmePattern, scaleSetsOf, suffixOf, temporaryDiskMount } from "./scale-sets";
import { muchosSettings } from "./settings";

const leastForHa = { namenode: 2, journalnode: 3 };

function checkRoles(cluster: Cluster, report: Report): void {
  const missing = requiredRoles.filter((role) => withRole(cluster.hosts, role).length === 0);
  if (missing.length > 0) {
    report.error(
      cluster,
      "pools",
      `Muchos needs a host for each of: ${missing.join(", ")}. Add them to a pool's roles.`,
    );
  }
  const namenodes = withRole(cluster.hosts, "namenode");
  if (!muchosSettings.of(cluster).hdfsHa) {
    const remedy = "Set muchos.hdfsHa: true, or remove it.";
    for (const host of withRole(cluster.hosts, ...haRoles)) {
      report.error(host, "roles", `${host.roles.find((role) => haRoles.includes(role))} is for HDFS HA. ${remedy}`);
    }
    if (namenodes[1]) report.error(namenodes[1], "roles", `a second namenode is for HDFS HA. ${remedy}`);
    return;
  }
  for (const [role, least] of Object.entries(leastForHa)) {
    const { length } = withRole(cluster.hosts, role);
    if (length < least)
      report.error(cluster, "muchos.hdfsHa", `needs ${least} ${role} hosts, not ${length}. Add more.`);
  }
  for (const host of withRole(cluster.hosts, "namenode", "zkfc")) {
    if (host.roles.includes("namenode") && host.roles.includes("zkfc")) continue;
    report.error(host, "roles", "with HDFS HA, zkfc runs beside each namenode. Give both roles to the same hosts.");
  }
}

function checkScaleSet(cluster: Cluster, pool: Pool, report: Report): void {
  const fail = (setting: string, message: string): void => report.error(pool, setting, message);
  const { mountRoot, devicePattern } = muchosSettings.of(pool);
  const disks = pool.hosts[0]?.disks ?? [];
  const localStores = [mountRoot === temporaryDiskMount, devicePattern === localNvmePattern].filter(Boolean).length;
  if (localStores > 1) fail("muchos.mountRoot", `${temporaryDiskMount} and local NVMe exclude each other. Keep one.`);
  if (localStores > 0 && disks.length > 0) {
    fail(
      "disks",
      "Muchos takes either local storage or data disks. Mark the disks removed, or drop the local storage.",
    );
  }
  if (localStores === 0 && disks.length === 0) {
    fail("disks", `Muchos needs a data disk on each set. Add one, or set muchos.mountRoot: ${temporaryDiskMount}.`);
  }
  // Muchos numbers the devices in the order that it finds them, so it would swap mounts that were made by LUN.
  for (const { name } of disks.filter(({ settings }) => settings.mount !== undefined)) {
    fail(
      `disks.${name}.mount`,
      "Muchos formats and mounts a scale set's disks itself. Remove this, and see muchos.mountRoot.",
    );
  }
  const { group } = namesOf(cluster);
  if (
    suffixOf(cluster, pool) === undefined ||
    scaleSetPlace(cluster, pool).group.toLowerCase() !== group.toLowerCase()
  ) {
    const remedy = "Name this file after the cluster, and azure.resourceGroup after its group.";
    fail(
      "azure.adoptScaleSet",
      `Muchos looks for sets named ${cluster.name}-<suffix> in the group ${group}. ${remedy}`,
    );
  }
}

export function checkMuchos(cluster: Cluster, report: Report): void {
  checkRoles(cluster, report);
  const sets = scaleSetsOf(cluster);
  for (const pool of sets) checkScaleSet(cluster, pool, report);
  for (const host of cluster.platform.name === "azure" ? withRole(cluster.hosts, ...leaderRoles) : []) {
    if (!azureSettings.of(host).spot) continue;
    report.error(
      host,
      "azure.spot",
      "an eviction would take a leader role with it. Keep spot to pools of workers and clients.",
    );
  }
  const user = (bastionOf(cluster) ?? cluster.hosts[0])?.settings.ssh.user;
  for (const host of representatives(cluster)) {
    if (host.settings.ssh.user !== user)
      report.error(host, "ssh.user", `Muchos has one login for all hosts. Write ${user}.`);
    for (const { name, settings } of sets.length === 0 && host.roles.includes("worker") ? host.disks : []) {
      if (settings.mount === undefined)
        report.warn(host, `disks.${name}`, "has no mount, so Muchos will not use it. Give it one.");
    }
  }
}
