import { checkTakesCloudInit } from "../../cloud-config-checks";
import { isAsAdopted, representatives, type Cluster, type Host } from "../../cluster";
import { didYouMean, type Report } from "../../report";
import { isUuid } from "../../values";
import { isUsableIn, listedAddress } from "./addresses";
import { diskUnits, parseDiskFile } from "./disks";
import { diskTypes, maxDataDisks, vsphereSettings } from "./settings";

const maxNameLength = 80;

function checkImage(host: Host, report: Report): void {
  const { image } = host.settings;
  const { ova, library, guestId } = vsphereSettings.of(host);
  if (image === undefined && (ova.url === undefined || library !== undefined)) {
    const remedy = library === undefined ? "Name a template, or give vsphere.ova." : "Name an item of the library.";
    report.error(host, "image", `is missing. ${remedy}`);
  }
  if (guestId !== undefined && (library !== undefined || !isUuid(image ?? ""))) {
    report.error(
      host,
      "vsphere.guestId",
      "applies only when image is a template's UUID. Remove it: a clone has its image's.",
    );
  }
}

function checkHardware(host: Host, report: Report): void {
  const { memoryMiB, memoryReservationMiB, latencySensitivity } = vsphereSettings.of(host);
  if (host.settings.size !== undefined) {
    report.error(host, "size", "vSphere has no named sizes. Use vsphere.cores and vsphere.memoryMiB.");
  }
  if (host.settings.zones.length > 0) {
    report.error(host, "zones", "vSphere has no zones. Use vsphere.cluster, vsphere.esxiHost or vsphere.antiAffinity.");
  }
  if (memoryMiB % 4 !== 0) {
    report.error(host, "vsphere.memoryMiB", `must be a multiple of 4. Write ${Math.ceil(memoryMiB / 4) * 4}.`);
  }
  if (memoryReservationMiB > memoryMiB) {
    report.error(host, "vsphere.memoryReservationMiB", `is more than the host's memory. Write at most ${memoryMiB}.`);
  } else if (latencySensitivity === "high" && memoryReservationMiB < memoryMiB) {
    const remedy = `Set vsphere.memoryReservationMiB to ${memoryMiB}.`;
    report.error(
      host,
      "vsphere.latencySensitivity",
      `a machine with high does not power on unless all its memory is reserved. ${remedy}`,
    );
  }
}

function checkDisks(host: Host, report: Report): void {
  const types = host.disks.map(({ name, settings }) => [`disks.${name}.type`, settings.type] as const);
  for (const [setting, type] of [["rootDisk.type", host.settings.rootDisk.type] as const, ...types]) {
    if (type !== undefined && !diskTypes.includes(type)) {
      report.error(host, setting, `vSphere has no disk type "${type}". ${didYouMean(type, diskTypes)}`);
    }
  }
  if (host.disks.length > maxDataDisks) {
    report.error(host, "disks", `a machine takes at most ${maxDataDisks} data disks. Use fewer and larger ones.`);
  }
  const taken = new Set<number>();
  for (const [{ name }, unit] of diskUnits(host)) {
    if (taken.has(unit))
      report.error(host, `disks.${name}.vsphere.unit`, `another disk has unit ${unit}. Choose another.`);
    taken.add(unit);
  }
}

function checkAdoption(host: Host, report: Report): void {
  const { id, disks } = host.settings.adopt;
  const { datacenter, keepForeignDisks } = vsphereSettings.of(host);
  if (id !== undefined && !/^\/.+\/vm\/./.test(id)) {
    report.error(
      host,
      "adopt.id",
      `vSphere imports a machine by its path. Write one such as /${datacenter}/vm/folder/name.`,
    );
  }
  for (const [name, file] of Object.entries(disks)) {
    if (parseDiskFile(file)) continue;
    report.error(
      host,
      `adopt.disks.${name}`,
      'is not a disk\'s file. Write one such as "[datastore] folder/disk.vmdk", in quotes.',
    );
  }
  if (isAsAdopted(host) && keepForeignDisks && host.disks.length > 0) {
    const remedy = "Set it to false on this host until its first rebuild.";
    report.error(
      host,
      "vsphere.keepForeignDisks",
      `would let the adopted machine take its data disks with it when deleted. ${remedy}`,
    );
  }
}

function checkAddresses(cluster: Cluster, report: Report): void {
  const holders = new Map<string, Host>();
  for (const host of cluster.hosts) {
    const { subnet, gateway, address: own, macAddress } = vsphereSettings.of(host);
    const address = listedAddress(host);
    const addressSetting = own === undefined ? "vsphere.firstAddress" : "vsphere.address";
    for (const [setting, value] of [
      [addressSetting, address],
      ["vsphere.macAddress", macAddress?.toLowerCase()],
    ] as const) {
      if (value === undefined) continue;
      const holder = holders.get(value);
      if (holder) report.error(host, setting, `gives ${host.name} ${value}, which ${holder.name} has. Choose another.`);
      holders.set(value, host);
    }
    if (subnet === undefined) {
      if (gateway !== undefined)
        report.error(host, "vsphere.gateway", "is for static addresses. Add vsphere.subnet, or remove it to use DHCP.");
      continue;
    }
    if (gateway !== undefined && !isUsableIn(subnet, gateway)) {
      report.error(host, "vsphere.gateway", `${gateway} is not a usable address of ${subnet}. Correct one of them.`);
    }
    if (address === undefined) {
      report.error(
        host,
        addressSetting,
        "is missing, and with vsphere.subnet addresses are static. Add it, or give each host vsphere.address.",
      );
    } else if (address === gateway) {
      report.error(host, addressSetting, `gives ${host.name} the gateway's address. Choose another.`);
    } else if (!isUsableIn(subnet, address)) {
      report.error(
        host,
        addressSetting,
        `gives ${host.name} ${address}, which is not a usable address of ${subnet}. Choose another.`,
      );
    }
  }
}

function checkCluster(cluster: Cluster, report: Report): void {
  const { ssh, firewall } = cluster.settings;
  const { url, sha256 } = vsphereSettings.of(cluster).ova;
  if (url !== undefined && sha256 === undefined)
    report.error(cluster, "vsphere.ova.sha256", "is missing. Give the SHA-256 that the OVA's makers publish.");
  if (url === undefined && sha256 !== undefined)
    report.error(cluster, "vsphere.ova.url", "is missing. Say where the OVA is.");
  const restrictions = { "ssh.allowFrom": ssh.allowFrom, "firewall.rules": firewall.rules };
  for (const [setting, entries] of Object.entries(restrictions)) {
    if (entries.length === 0) continue;
    report.warn(
      cluster,
      setting,
      "vSphere has no firewall for machines, so nothing enforces this. Filter in your network or in the guest.",
    );
  }
}

export function check(cluster: Cluster, report: Report): void {
  checkCluster(cluster, report);
  checkAddresses(cluster, report);
  for (const host of representatives(cluster)) {
    checkImage(host, report);
    if (host.settings.image === undefined) checkTakesCloudInit(cluster, host, "vsphere.ova.url", report);
    checkHardware(host, report);
    checkDisks(host, report);
    checkAdoption(host, report);
    if (host.fqdn.length > maxNameLength) {
      report.error(
        host,
        "",
        `the machine's name passes vSphere's limit of ${maxNameLength} characters. Shorten the domain or the pool's name.`,
      );
    }
  }
}
