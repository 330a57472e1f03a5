import { representatives, type Cluster, type Host, type Pool } from "../../cluster";
import { firewallRules } from "../../firewall";
import { boundsOf, isWithin } from "../../ranges";
import { didYouMean, type Report } from "../../report";
import { parseImage } from "./image";
import { dataDiskType, isAdopted, isScaleSet, leadersOf, lunOf, machinePlace, osDiskType } from "./layout";
import { namesOf, scaleSetPlace } from "./layout";
import { azureDiskSettings, azureSettings, resourceIdForm, resourceIdPattern } from "./settings";
import { isSizeName, traitsOf } from "./sizes";

const diskTypes = ["Standard_LRS", "StandardSSD_LRS", "StandardSSD_ZRS", "Premium_LRS", "Premium_ZRS"];
/** The likely ones among the logins that Azure or its provider refuses. */
const reservedUsers = "root admin administrator user user1 test guest backup operator support sys console".split(" ");
const limits = {
  members: 1000,
  setName: 58,
  name: 64,
  /** Azure takes 50, and on a data disk two are Muster's own. */
  tags: 48,
  // One of a security group's 1,000 rules is Muster's closing one.
  rules: 999,
  dataDiskGiB: 32_767,
  cachedDiskGiB: 4095,
  osDiskGiB: 4095,
};

function checkNetwork(cluster: Cluster, report: Report): void {
  const fail = (setting: string, message: string): void => report.error(cluster, `azure.${setting}`, message);
  const settings = azureSettings.of(cluster);
  const { resourceGroup, network, subnet } = settings;
  for (const key of ["resourceGroup", "network", "subnet"] as const) {
    if (settings[key].existing && !settings[key].name) fail(`${key}.name`, "is missing. Name the one that exists.");
  }
  if (subnet.existing && !network.existing)
    fail("subnet.existing", "needs an existing network. Set azure.network.existing.");
  if (network.resourceGroup && !network.existing) {
    fail("network.resourceGroup", "is for an existing network. Set azure.network.existing, or remove this.");
  }
  if (network.existing && !resourceGroup.existing && !network.resourceGroup) {
    fail(
      "network.existing",
      "the network cannot be in a new group. Set azure.network.resourceGroup, or azure.resourceGroup.existing.",
    );
  }
  if (namesOf(cluster).network.length > limits.name)
    fail("network.name", "is too long when made from the file's name. Set it.");
  if (subnet.existing) {
    const fault = "an existing subnet is never changed. Remove this, and set it up on the subnet yourself.";
    if (subnet.natGateway) fail("subnet.natGateway", fault);
    if (subnet.serviceEndpoints.length > 0) fail("subnet.serviceEndpoints", fault);
    return;
  }
  const inner = boundsOf(subnet.cidr);
  if (!network.existing && !isWithin(subnet.cidr, network.cidr)) {
    fail("subnet.cidr", `${subnet.cidr} is not inside the network's ${network.cidr}. Change one of them.`);
  }
  // Azure keeps five addresses of every subnet.
  if (inner.size - 5 < Math.max(1, cluster.hosts.length)) {
    fail("subnet.cidr", `has room for ${Math.max(0, inner.size - 5)} hosts, not ${cluster.hosts.length}. Widen it.`);
  }
}

function checkScaleSet(cluster: Cluster, pool: Pool, report: Report): void {
  const { name } = scaleSetPlace(cluster, pool);
  if (name.length > limits.setName) {
    report.error(
      pool,
      "",
      `the scale set's name "${name}" passes Azure's limit of ${limits.setName} characters. Shorten the name of the pool or file.`,
    );
  }
  if (pool.hosts.length > limits.members) {
    report.error(pool, "count", `a scale set holds at most ${limits.members} members. Split the pool.`);
  }
  const { leaders, spot, evictionPolicy } = azureSettings.of(pool);
  const numbers = leadersOf(cluster, pool).map(({ number }) => String(number));
  const ids = Object.values(leaders).map((id) => id.toLowerCase());
  for (const number of Object.keys(leaders).filter((each) => !numbers.includes(each))) {
    report.error(pool, `azure.leaders.${number}`, `host ${number} has no role that ties it to a member. Remove this.`);
  }
  if (new Set(ids).size < ids.length)
    report.error(pool, "azure.leaders", "names a member twice. Give each host its own.");
  if (spot && evictionPolicy === "Delete" && pool.hosts.some(({ disks }) => disks.some(({ guarded }) => guarded))) {
    report.error(
      pool,
      "azure.evictionPolicy",
      "would delete a member's data disks with it. Write Deallocate, or mark the disks scratch.",
    );
  }
}

function checkLonePool(pool: Pool, report: Report): void {
  const { leaders, adoptScaleSet } = azureSettings.of(pool);
  const fault = "is for a scale set, and this pool has lone VMs. Remove it, or set azure.scaleSet: true.";
  if (Object.keys(leaders).length > 0) report.error(pool, "azure.leaders", fault);
  if (adoptScaleSet) report.error(pool, "azure.adoptScaleSet", fault);
}

function checkMachine(cluster: Cluster, host: Host, report: Report): void {
  const { image, size, zones, ssh } = host.settings;
  const { spot, maxPrice } = azureSettings.of(host);
  const fail = (setting: string, message: string): void => report.error(host, setting, message);
  if (!parseImage(image ?? "")) {
    const remedy = "Write offer|publisher|sku|version, publisher:offer:sku:version, or an image's id.";
    fail("image", `${image === undefined ? "is missing" : `"${image}" names no image`}. ${remedy}`);
  }
  if (!isSizeName(size ?? "")) {
    fail(
      "size",
      `${size === undefined ? "is missing" : `"${size}" is no VM size`}. Write one such as Standard_D4s_v5.`,
    );
  }
  if (spot && !traitsOf(size ?? "").spot) fail("azure.spot", `${size} has no spot capacity. Choose another size.`);
  if (!spot && maxPrice !== undefined) fail("azure.maxPrice", "is for spot hosts. Set azure.spot, or remove this.");
  if (zones.some((zone) => !/^[1-9]$/.test(zone))) fail("zones", "Azure's zones are numbers. Write such as [1, 2, 3].");
  if (reservedUsers.includes(ssh.user.toLowerCase()))
    fail("ssh.user", `Azure reserves "${ssh.user}". Choose another, such as azureuser.`);
  if (!isScaleSet(host.pool) && machinePlace(cluster, host).name.length > limits.name) {
    fail("", `the VM's name passes Azure's limit of ${limits.name} characters. Shorten the name of the pool or file.`);
  }
}

function checkDisks(host: Host, report: Report): void {
  const { size = "", rootDisk } = host.settings;
  const fail = (setting: string, message: string): void => report.error(host, setting, message);
  const { premiumDisks, maxDataDisks } = traitsOf(size);
  const checkType = (setting: string, type: string): void => {
    if (!diskTypes.includes(type)) fail(setting, `"${type}" is no disk type. ${didYouMean(type, diskTypes)}`);
    else if (type.startsWith("Premium") && isSizeName(size) && !premiumDisks) {
      fail(setting, `${size} takes no premium disks. Write StandardSSD_LRS, or choose a size with an "s".`);
    }
  };
  checkType("rootDisk.type", osDiskType(host));
  if ((rootDisk.sizeGiB ?? 0) > limits.osDiskGiB)
    fail("rootDisk.sizeGiB", `is too large. Write at most ${limits.osDiskGiB}.`);
  if (host.disks.length > maxDataDisks) {
    fail("disks", `${size} takes ${maxDataDisks} data disks, not ${host.disks.length}. Use fewer, or a larger size.`);
  }
  const luns = new Map<number, string>();
  for (const disk of host.disks) {
    const path = `disks.${disk.name}`;
    const { sizeGiB } = disk.settings;
    checkType(`${path}.type`, dataDiskType(disk));
    if (sizeGiB > limits.dataDiskGiB) fail(`${path}.sizeGiB`, `is too large. Write at most ${limits.dataDiskGiB}.`);
    else if (sizeGiB > limits.cachedDiskGiB && azureDiskSettings.of(disk).caching !== "None") {
      fail(`${path}.azure.caching`, `Azure caches no disk above ${limits.cachedDiskGiB} GiB. Write None.`);
    }
    const lun = lunOf(host, disk);
    if (luns.has(lun)) fail(`${path}.azure.lun`, `LUN ${lun} is also that of disk ${luns.get(lun)}. Choose another.`);
    luns.set(lun, disk.name);
  }
}

function checkTags(subject: Cluster | Host, report: Report): void {
  const tags = Object.entries(subject.settings.tags);
  if (tags.length > limits.tags) report.error(subject, "tags", `Azure has room for ${limits.tags} tags. Remove some.`);
  const seen = new Set<string>();
  for (const [key, value] of tags) {
    const fail = (message: string): void => report.error(subject, `tags.${key}`, message);
    if (/[<>%&\\?/]/.test(key) || Buffer.byteLength(key) > 512 || Buffer.byteLength(value) > 256) {
      fail("is not valid on Azure. Write a name of up to 512 bytes without < > % & \\ ? /, and a value of up to 256.");
    }
    if (seen.has(key.toLowerCase())) fail("differs from another tag only in case, which Azure ignores. Keep one.");
    seen.add(key.toLowerCase());
  }
}

function checkAdoption(host: Host, report: Report): void {
  const { adopt } = host.settings;
  const checkId = (setting: string, id: string, type: string): void => {
    if (!resourceIdPattern(type).test(id))
      report.error(host, setting, `is not valid here. Write ${resourceIdForm(type)}.`);
  };
  if (adopt.id !== undefined) checkId("adopt.id", adopt.id, "Microsoft.Compute/virtualMachines");
  for (const [name, id] of Object.entries(adopt.disks)) checkId(`adopt.disks.${name}`, id, "Microsoft.Compute/disks");
  if (azureSettings.of(host).adoptInterface && !isAdopted(host)) {
    report.error(host, "azure.adoptInterface", "is for an adopted VM. Set adopt.id, or remove this.");
  }
}

export function checkAzure(cluster: Cluster, report: Report): void {
  checkNetwork(cluster, report);
  checkTags(cluster, report);
  // In an existing subnet, each rule for the cluster's members takes two.
  const isShared = azureSettings.of(cluster).subnet.existing;
  const rules = firewallRules(cluster).flatMap((rule) =>
    isShared && rule.source === "cluster" ? [rule, rule] : [rule],
  );
  for (const pool of cluster.pools) {
    if (isScaleSet(pool)) checkScaleSet(cluster, pool, report);
    else checkLonePool(pool, report);
    if (rules.filter((rule) => (rule.pool ?? pool.name) === pool.name).length > limits.rules) {
      report.error(cluster, "firewall", `makes more than ${limits.rules} rules for one pool. Join ranges or ports.`);
    }
  }
  for (const host of representatives(cluster)) {
    checkMachine(cluster, host, report);
    checkDisks(host, report);
    checkTags(host, report);
    checkAdoption(host, report);
  }
  if (!/^ssh-(?:ed25519|rsa) /.test(cluster.settings.ssh.publicKeys?.[0] ?? "ssh-rsa ")) {
    report.error(cluster, "ssh.publicKeys.0", "Azure takes only an Ed25519 or RSA key as the first. Put one first.");
  }
}
