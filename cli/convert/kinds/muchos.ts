// conf/muchos.props and conf/azure_multiple_vmss_vars.yml of Apache Fluo Muchos.
import { defaultMountRoot } from "../../../profiles/muchos/settings";
import { isYamlFile, type Converter, type Files } from "../converter";
import { Scopes, type Entry } from "../entry";
import { readAnsible } from "../formats/ansible";
import { readProps } from "../formats/props";
import { allowFrom, Blank, remarked, type Draft, type DraftMapping } from "../output";

const standardSize = "Standard_D8s_v3";
const proxyDiskGiB = 64;
const maxDataDisks = 64;
const cloudInitRemedy = "Muster installs rsync itself; put anything else from that file under cloudInit";

function unless(entry: Entry, standard: string): Draft {
  const text = entry.text();
  return text === standard ? undefined : text;
}

/** Muchos's defaults are left out, so that Muster can choose what suits the VM's size. */
function mounts(settings: Scopes, inherited: DraftMapping = {}): DraftMapping {
  const read = (name: string, key: string, standard: string): Draft =>
    inherited[name] === undefined ? unless(settings.get(key), standard) : settings.get(key).text();
  return {
    mountRoot: read("mountRoot", "mount_root", defaultMountRoot),
    devicePath: read("devicePath", "azure_disk_device_path", "/dev/disk/azure/scsi1"),
    devicePattern: read("devicePattern", "azure_disk_device_pattern", "lun*"),
  };
}

/** An image or a plan in Muchos's notation, in which bars alone mean none. */
function barred(entry: Entry): Draft {
  const text = entry.text();
  return typeof text === "string" && /^\|+$/.test(text) ? undefined : text;
}

function disks(set: Scopes, pool: string): DraftMapping {
  const count = set.get("data_disk_count").knownInteger() ?? 0;
  if (count > maxDataDisks)
    throw set.get("data_disk_count").fault(`a VM takes at most ${maxDataDisks} data disks. Lower it.`);
  if (count === 0) {
    set.skip("the set has no data disks", "data_disk_size_gb", "disk_size_gb", "data_disk_sku", "data_disk_caching");
    // The profile gives these two pools a disk.
    return pool === "leader" || pool === "worker" ? { data1: "removed" } : {};
  }
  const disk = {
    sizeGiB: set.get("data_disk_size_gb", "disk_size_gb").integer() ?? new Blank("the disk's size in GiB"),
    type: set.get("data_disk_sku").text(),
    azure: { caching: unless(set.get("data_disk_caching"), "ReadOnly") },
  };
  return Object.fromEntries(Array.from({ length: count }, (_, index) => [`data${index + 1}`, disk]));
}

function roles(written: Entry, capacity: number | Blank): Draft {
  const counts = written.entries().map((role) => {
    const count = role.integer();
    const isCutShort = typeof count === "number" && typeof capacity === "number" && count > capacity;
    return [role.name, isCutShort ? remarked(capacity, `was ${count}, of which Muchos could place only these`) : count];
  });
  return counts.length > 0
    ? Object.fromEntries(counts)
    : new Blank("each role and its count, such as { namenode: 1, worker: all }");
}

function scaleSet(set: Scopes, pool: string): DraftMapping {
  const count = set.get("capacity", "numnodes").integer() ?? new Blank("the number of hosts");
  return {
    count,
    size: set.get("sku", "vm_sku").text() ?? new Blank(`a VM size, such as ${standardSize}`),
    roles: roles(set.get("roles"), count),
    disks: disks(set, pool),
    azure: { spot: /^(?:spot|low)$/i.test(set.get("vmss_priority").knownText() ?? "") || undefined },
  };
}

/** An entry of `vars_list`, which may also override the cluster's image and mounts. */
function listedSet(set: Scopes, pool: string, inheritedMounts: DraftMapping): DraftMapping {
  set.skip(cloudInitRemedy, "azure_image_cloud_init_file");
  set.skip("Muchos cannot use one for each set", "nameservice_id");
  set.skip("Muchos ignored it too; its key is azure_image_reference", "image_reference");
  const settings = scaleSet(set, pool);
  return {
    ...settings,
    image: barred(set.get("azure_image_reference")),
    azure: { ...(settings.azure as DraftMapping), plan: set.get("azure_image_plan").text() },
    muchos: { perfProfile: set.get("perf_profile").text(), ...mounts(set, inheritedMounts) },
  };
}

function poolsOf(list: Entry, azure: Scopes, inheritedMounts: DraftMapping): Map<string, DraftMapping> {
  const isMultiple = azure.get("use_multiple_vmss");
  const needsList = isMultiple.flag();
  if (!list.isSet) {
    if (needsList)
      throw isMultiple.fault("says that the sets are in azure_multiple_vmss_vars.yml. Name that file too.");
    return new Map([["nodes", scaleSet(azure, "nodes")]]);
  }
  azure.skip(
    "each set has its own",
    "vm_sku",
    "numnodes",
    "data_disk_count",
    "disk_size_gb",
    "data_disk_sku",
    "vmss_priority",
  );
  const pools = new Map<string, DraftMapping>();
  for (const set of list.items()) {
    const suffix = set.get("name_suffix");
    const written = suffix.knownText();
    if (written === undefined) throw suffix.fault("is missing. Give each set one.");
    const name = written
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, "-")
      .replace(/^(?![a-z])-?/, "set-")
      .replace(/-$/, "");
    if (pools.has(name)) throw suffix.fault("gives the same name as an earlier set's. Rename one of them.");
    const pool = listedSet(new Scopes([set]), name, inheritedMounts);
    const renamed = "this pool's name had to differ from the set's name_suffix";
    pools.set(name, name === written ? pool : { ...pool, count: remarked(pool.count, renamed) });
  }
  return pools;
}

function proxyPool(azure: Scopes): DraftMapping | undefined {
  const name = azure.get("azure_proxy_host").text();
  const keys = ["azure_proxy_host_vm_sku", "azure_proxy_image_reference", "azure_proxy_image_plan"];
  if (name === undefined) return void azure.skip("azure_proxy_host names no proxy", ...keys);
  return {
    size: azure.get("azure_proxy_host_vm_sku").text() ?? standardSize,
    image: barred(azure.get("azure_proxy_image_reference")),
    azure: { plan: barred(azure.get("azure_proxy_image_plan")) },
    disks: { data1: { sizeGiB: proxyDiskGiB, type: azure.get("data_disk_sku").text() } },
    hosts: { 1: { name } },
  };
}

function convert(files: Files): DraftMapping {
  const props = files.filter(({ place }) => !isYamlFile(place.file));
  if (props.length === 0) throw files[0].fault("the file holds only the sets. Name muchos.props too.");
  // As Python reads a section: its own keys, then those of [DEFAULT].
  const section = (name: string): Scopes =>
    new Scopes([name, "DEFAULT"].flatMap((each) => props.map((file) => file.get(each))));
  const [general, azure] = [section("general"), section("azure")];
  for (const file of props) {
    file.skip("it stays in muchos.props, which Muchos still reads");
    file.get("nodes").skip("each deploy writes it anew");
  }
  general.skip("each deploy writes it anew", "proxy_hostname");
  azure.skip(cloudInitRemedy, "azure_image_cloud_init_file", "azure_proxy_image_cloud_init_file");
  const type = general.get("cluster_type");
  if (type.knownText() !== "azure")
    throw type.fault(
      "is not azure, the one type that can be converted. Write azure, without quotes, if that is the cluster's type.",
    );

  const sharedMounts = mounts(azure);
  const pools = poolsOf(new Scopes(files).get("vars_list"), azure, sharedMounts);
  const proxy = proxyPool(azure);
  const proxyName = pools.has("proxy") ? "proxy-host" : "proxy";
  return {
    platform: "azure",
    profile: "muchos",
    image: barred(azure.get("azure_image_reference")) ?? "almalinux-x86_64|almalinux|9-gen2|latest",
    rootDisk: { sizeGiB: azure.get("os_disk_size_gb").integer() },
    ssh: {
      user: general.get("cluster_user").text() ?? "fedora",
      privateKeyFile: "~/.ssh/id_rsa",
      allowFrom,
      bastion: { pool: proxy && proxyName },
    },
    azure: {
      subscriptionId: azure.get("azure_subscription_id").text(),
      location: azure.get("location").text() ?? "westus2",
      plan: barred(azure.get("azure_image_plan")),
      resourceGroup: remarked(
        { name: azure.get("resource_group").text() ?? "accumulo-rg" },
        "add existing: true to each of these three that is there already",
      ),
      network: { name: azure.get("vnet").text() ?? "vnet1", cidr: azure.get("vnet_cidr").text() },
      subnet: { name: azure.get("subnet").text() ?? "subnet1", cidr: azure.get("subnet_cidr").text() },
    },
    muchos: {
      hdfsHa: general.get("hdfs_ha").flag(),
      perfProfile: section("performance").get("profile").text(),
      ...sharedMounts,
    },
    pools: { [proxyName]: proxy, ...Object.fromEntries(pools) },
  };
}

export const muchos: Converter = {
  heading: ['Name this file after the cluster, as in "muchos -c NAME": Muchos looks for sets named NAME-<pool>.'],
  read: (file, text) => (isYamlFile(file) ? readAnsible(file, text) : readProps(file, text)),
  convert,
};
