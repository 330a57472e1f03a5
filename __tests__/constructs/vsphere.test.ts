import { mergeLayers } from "../../model/layers";
import { base, staticAddresses } from "../e2e/vsphere/base";
import { example, synth } from "../support/clusters";

const stack = (...edits: any[]) =>
  synth(mergeLayers([{ ...base, profile: "ansible", pools: { db: { count: 2 } } }, ...edits]));
const machine = (...edits: object[]) => stack(...edits).resource.vsphere_virtual_machine.db_1;
const onPool = (patch: object) => ({ pools: { db: patch } });
const addressed = onPool({ vsphere: { ...staticAddresses, firstAddress: "192.0.2.21" } });
const disks = { disks: { data: { sizeGiB: 100 } } };

function metadataOf({ extra_config }: any) {
  return JSON.parse(JSON.parse(/^\$\{base64gzip\((.*)\)\}$/.exec(extra_config["guestinfo.metadata"])![1]!));
}

describe("a machine", () => {
  it("has the hardware that the file asks for, with all cores in one socket", () => {
    const hardware = { cores: 8, memoryMiB: 16384, cpuReservationMHz: 2000, memoryReservationMiB: 16384 };
    const vsphere = { ...hardware, latencySensitivity: "high", nestedVirtualization: true, hardwareVersion: 19 };
    expect(machine({ vsphere })).toMatchObject({
      num_cpus: 8,
      num_cores_per_socket: 8,
      memory: 16384,
      cpu_reservation: 2000,
      memory_reservation: 16384,
      latency_sensitivity: "high",
      nested_hv_enabled: true,
      hardware_version: 19,
      enable_disk_uuid: true,
    });
  });

  it("is placed by look-ups that its pool shares", () => {
    const { data, resource } = stack({
      vsphere: { resourcePool: "teams/data", esxiHost: "esxi7", folder: "teams/lab" },
    });
    expect(Object.values<any>(data.vsphere_resource_pool).map(({ name }) => name)).toEqual([
      "compute/Resources/teams/data",
    ]);
    expect(resource.vsphere_virtual_machine.db_2.host_system_id).toBe("${data.vsphere_host.esxi_host1.id}");
    expect(resource.vsphere_folder.machines.path).toBe("teams/lab");
    expect(stack({ vsphere: { existingFolder: true } }).resource.vsphere_folder).toBeUndefined();
  });

  it("carries its tags as notes, as text", () => {
    expect(machine({ tags: { team: "${data}" } }).annotation).toMatch(
      /^team: \$\$\{data\}\nManaged by Muster: environment lab/,
    );
  });

  it("is kept apart from its pool only when there is another to be apart from", () => {
    const rules = (count: number) =>
      stack(onPool({ count, vsphere: { antiAffinity: true } })).resource.vsphere_compute_cluster_vm_anti_affinity_rule;
    expect(rules(3).pool_db.virtual_machine_ids).toHaveLength(3);
    expect(rules(1)).toBeUndefined();
  });

  it("leaves credentials to the environment, and certificates verified", () => {
    expect(stack().provider.vsphere).toEqual([{}]);
  });
});

describe("first boot", () => {
  it("gives cloud-init a static address, a route and name servers", () => {
    const made = machine(addressed, { domain: "example.net" }, { vsphere: { interface: "eth0" } });
    expect(metadataOf(made)).toEqual({
      "instance-id": "lab-db_1",
      "local-hostname": "lab-db-1.example.net",
      network: {
        version: 2,
        ethernets: {
          eth0: {
            addresses: ["192.0.2.21/24"],
            routes: [{ to: "0.0.0.0/0", via: "192.0.2.1" }],
            nameservers: { addresses: ["192.0.2.2"], search: ["example.net"] },
          },
        },
      },
    });
    expect(made.wait_for_guest_ip_timeout).toBe(0);
  });

  it("leaves the network to DHCP otherwise, and waits to hear the address", () => {
    expect(metadataOf(machine()).network).toBeUndefined();
    expect(machine({ ssh: { timeoutSeconds: 90 } }).wait_for_guest_ip_timeout).toBe(2);
  });

  it("gives Ignition a hidden config, and Afterburn the host's name and every name server", () => {
    const file = example("vsphere-openshift", { vsphere: { nameservers: ["192.0.2.2", "192.0.2.3"] } });
    const { name, extra_config, lifecycle } = synth(file).resource.vsphere_virtual_machine.master_1;
    expect(extra_config).toMatchObject({
      "guestinfo.ignition.config.data": expect.stringMatching(/^\$\{base64gzip\(sensitive\(/),
      "guestinfo.ignition.config.data.encoding": "gzip+base64",
      "guestinfo.afterburn.initrd.network-kargs": expect.stringMatching(
        `^ip=[\\d.]+::[\\d.]+:255.255.255.0:${name}:\\w*:none nameserver=192.0.2.2 nameserver=192.0.2.3$`,
      ),
      "stealclock.enable": "TRUE",
    });
    expect(extra_config["guestinfo.userdata"]).toBeUndefined();
    expect(lifecycle.ignore_changes).toEqual(expect.arrayContaining(["extra_config", "clone", "disk"]));
  });
});

describe("disks", () => {
  it("makes the root disk no smaller than its template's", () => {
    expect(machine({ rootDisk: { sizeGiB: 30 } }).disk[0].size).toBe(
      "${max(30, data.vsphere_virtual_machine.template1.disks[0].size)}",
    );
  });

  it("keeps a data disk outside the machine's folder, guarded, and only attaches it", () => {
    const { resource } = stack(disks);
    expect(resource.terraform_data.db_1_data_place.input).toMatchObject({
      datastore: "ssd",
      path: "lab-disks/db_1_data.vmdk",
    });
    expect(resource.vsphere_virtual_disk.db_1_data).toMatchObject({ size: 100, type: "thin" });
    expect(resource.terraform_data.guards_db_1_data__to_replace_it_set_protect_false.lifecycle).toEqual({
      prevent_destroy: true,
      replace_triggered_by: ["vsphere_virtual_disk.db_1_data.id"],
    });
    expect(resource.vsphere_virtual_machine.db_1.disk[1]).toMatchObject({ label: "data", attach: true });
  });

  it("moves both machine and disk when the datacenter changes", () => {
    const { terraform_data: data, vsphere_virtual_machine: machines } = stack(disks).resource;
    expect(data.db_1_address.input).toContain("dc1");
    expect(machines.db_1.lifecycle.replace_triggered_by).toContain("terraform_data.db_1_address");
    expect(data.db_1_data_place.triggers_replace).toBe("dc1");
  });
});
