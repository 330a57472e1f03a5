import { parse } from "yaml";
import { azureLab, resourceId } from "../../support/azure";
import { clusterOf, example, faultsOf, filesOf, lab } from "../../support/clusters";

const lake = (...edits: object[]) => example("azure-muchos", ...edits);
const leader = (settings: object) => ({ pools: { leader: settings } });
const worker = (settings: object) => ({ pools: { worker: settings } });
const noDisks = { disks: { data1: "removed", data2: "removed", data3: "removed" } };
const setsOf = (file: object) => parse(filesOf(file)["conf/azure_multiple_vmss_vars.yml"]!).vars_list;

describe("on scale sets", () => {
  const files = filesOf(lake(worker({ count: 1 })), { name: "lake" });

  it("stacks roles on the first hosts, and makes the proxy a client", () => {
    expect(files["conf/muchos.props"]).toBe(`[general]
cluster_type = azure
cluster_user = azureuser
proxy_hostname = lake-proxy-1
hdfs_ha = False

[azure]
resource_group = accumulo-rg
location = westus2
use_multiple_vmss = True
azure_proxy_host = lake-proxy-1

[nodes]
lake-proxy-1 = client
lake-leader-1 = namenode,resourcemanager,accumulomaster,zookeeper
lake-leader-2 = zookeeper
lake-leader-3 = zookeeper
lake-worker-1 = worker
`);
  });

  it("lists the proxy first, with its private address before its public one", () => {
    const file = lake();
    file.pools = { worker: file.pools.worker, leader: file.pools.leader, proxy: {} };
    expect(filesOf(file)["conf/hosts/lab"]).toMatch(/^lab-proxy-1 10\.0\.0\.8 203\.0\.113\.8\nlab-worker-1 10/);
  });

  it("describes each set, and not the proxy", () => {
    expect(files["conf/azure_vmss_to_hosts.conf"]).toBe(
      "[lake_leader]\nlake-leader-1\nlake-leader-2\nlake-leader-3\n\n[lake_worker]\nlake-worker-1\n\n\n",
    );
    expect(setsOf(lake())).toMatchObject([
      { name_suffix: "leader", data_disk_count: 1, data_disk_sku: "Premium_LRS", roles: { namenode: 1, zookeeper: 3 } },
      {
        name_suffix: "worker",
        sku: "Standard_D8s_v3",
        perf_profile: "azd8s",
        data_disk_count: 3,
        mount_root: "/var/data",
      },
    ]);
  });

  it("points Muchos at the data disks of an NVMe size, with a pattern that survives being pasted into YAML", () => {
    const [set] = setsOf(lake({ size: "Standard_D8s_v6" }));
    expect(set.azure_disk_device_path).toBe("/dev/disk/azure/data/by-lun");
    expect(parse(`pattern: ${set.azure_disk_device_pattern}`)).toEqual({ pattern: "*" });
  });

  it("takes local storage in place of data disks", () => {
    const nvme = { ...noDisks, size: "Standard_L8s_v3", muchos: { devicePath: "/dev", devicePattern: "nvme*n1" } };
    expect(setsOf(lake(worker(nvme)))[1]).toMatchObject({ data_disk_count: 0, azure_disk_device_pattern: "nvme*n1" });
  });

  it("makes the first member the proxy where there is no bastion", () => {
    expect(filesOf(azureLab({ profile: "muchos" }))["conf/muchos.props"]).toMatch(
      /proxy_hostname = lab-leader-1\n[^]*azure_proxy_host =\n/,
    );
  });
});

it.each([
  ["another platform", lab({ profile: "muchos" })],
  ["lone VMs on Azure", azureLab({ profile: "muchos", azure: { scaleSet: false } })],
])("uses the existing cluster type, with the disks mounted, on %s", (_, file) => {
  const files = filesOf(file);
  expect(files["conf/muchos.props"]).toMatch(
    /cluster_type = existing\n[^]*\[existing]\n.*\ndata_dirs = \/var\/data1\n/,
  );
  expect(Object.keys(files).filter((path) => path.includes("vmss"))).toEqual([]);
  expect(clusterOf(file).hosts.map(({ disks }) => disks[0]!.settings.mount)).toEqual(Array(4).fill("/var/data1"));
});

describe("checks", () => {
  const roles = { namenode: 2, zkfc: 2, journalnode: 3, resourcemanager: 1, accumulomaster: 1, zookeeper: 3 };
  const ha = (changed: object) => ({ muchos: { hdfsHa: true }, ...leader({ roles: { ...roles, ...changed } }) });

  it("pass a whole HA layout", () => expect(faultsOf(lake(ha({})))).toEqual([]));

  it.each<[string, object]>([
    ["Muchos needs a host for each of: worker", worker({ roles: ["client"] })],
    ['no role "spak". Did you mean "spark"?', worker({ roles: ["worker", "spak"] })],
    ["zookeeper: needs 5 hosts, but the pool has 3", leader({ roles: { zookeeper: 5 } })],
    ["journalnode is for HDFS HA", leader({ roles: { journalnode: 1 } })],
    ["a second namenode is for HDFS HA", leader({ roles: { namenode: 2 } })],
    ["needs 3 journalnode hosts, not 2", ha({ journalnode: 2 })],
    ["zkfc runs beside each namenode", ha({ zkfc: 1 })],
    ["an eviction would take a leader role", leader({ azure: { spot: true } })],
    ["Muchos needs a data disk on each set", worker(noDisks)],
    ["either local storage or data disks", worker({ muchos: { mountRoot: "/mnt/resource" } })],
    ["exclude each other", worker({ ...noDisks, muchos: { mountRoot: "/mnt/resource", devicePattern: "nvme*n1" } })],
    ["mounts a scale set's disks itself", worker({ disks: { data1: { mount: "/var/data1" } } })],
    ["Muchos has one login", worker({ ssh: { user: "other" } })],
    [
      "Muchos looks for sets named lab-<suffix>",
      worker({
        azure: { adoptScaleSet: resourceId("Microsoft.Compute/virtualMachineScaleSets/sea-wk", "accumulo-rg") },
      }),
    ],
  ])("find: %s", (fault, edit) => expect(faultsOf(lake(edit))).toEqual([expect.stringContaining(fault)]));
});
