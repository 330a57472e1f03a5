// What only OpenStack has. Readiness is off, since no test here logs in.
import { endpoints } from "../../../rig/platforms/openstack/keystone";
import { token } from "../../../rig/platforms/openstack/requests";
import type { Rig } from "../../../rig/rig";
import { applyEdit, destroyedBy, expectCleanDestroy, summary, useRig, withEdit } from "../support/rig";
import { base } from "./base";

/** Calls the stand-in as someone with the `openstack` command would. */
async function call(rig: Rig, method: string, path: string, body?: object): Promise<any> {
  const url = new URL(path, rig.env.OS_AUTH_URL);
  const reply = await fetch(url, { method, headers: { "x-auth-token": token }, body: body && JSON.stringify(body) });
  const text = await reply.text();
  if (!reply.ok) throw new Error(text);
  return text && JSON.parse(text);
}

const neutron = `${endpoints.network}/v2.0`;
const onlyMachine = async (rig: Rig) => (await rig.standIn.machines())[0];
const rebuild = (generation: number) => (file: any) => {
  file.pools.db.hosts = { 1: { ...file.pools.db.hosts?.[1], generation } };
};
const settings = {
  ...base,
  profile: "ansible",
  readiness: false,
  openstack: { ...base.openstack, floatingIpPool: "public" },
  pools: { db: { disks: { data: { sizeGiB: 10 } } } },
};

describe("a cluster on OpenStack", () => {
  const rig = useRig("lab", {
    ...settings,
    zones: ["east"],
    firewall: { rules: [{ ports: ["1-65535"], from: ["cluster"] }] },
    openstack: { ...settings.openstack, zonedVolumes: true, antiAffinity: "strict", region: "north" },
  });

  it("plans nothing after a deploy with zones, a region and a rule for all ports", async () => {
    await rig().apply();
    expect(summary(await rig().plan())).toEqual([]);
  });

  it("keeps both addresses and the data volume through a rebuild", async () => {
    const [before, [disk]] = [await onlyMachine(rig()), await rig().standIn.disks()];
    await applyEdit(rig(), rebuild(1));
    const after = await onlyMachine(rig());
    expect(after.id).not.toBe(before.id);
    expect(before.addresses).toHaveLength(2);
    expect(after.addresses).toEqual(before.addresses);
    expect(await rig().standIn.disks()).toEqual([{ ...disk, machineId: after.id }]);
  });

  it("refuses to leave the data volume behind in another region", async () => {
    const move = (file: any) => (file.openstack.region = "south");
    const { output } = await withEdit(rig(), move, () => rig().terraform.attempt("plan"));
    expect(output).toMatch(/guards_db_1_data__\w+\s+has\s+lifecycle.prevent_destroy/);
  });

  it("plans nothing once the image is withdrawn, and refuses a rebuild before deleting anything", async () => {
    const { images } = await call(rig(), "GET", `${endpoints.image}/v2/images`);
    await call(rig(), "DELETE", `${endpoints.image}/v2/images/${images[0].id}`);
    expect(summary(await rig().plan())).toEqual([]);
    const { output } = await withEdit(rig(), rebuild(2), () => rig().terraform.attempt("plan"));
    expect(output).toContain('No active image is named "Rocky 9"');
  });

  it("stops the plan when the flavor is gone, and keeps every volume when the file names another", async () => {
    const { flavors } = await call(rig(), "GET", `${endpoints.compute}/flavors/detail`);
    await call(
      rig(),
      "DELETE",
      `${endpoints.compute}/flavors/${flavors.find(({ name }: any) => name === base.size).id}`,
    );
    expect((await rig().terraform.attempt("plan")).output).toMatch(/returned no results[^]*flavor_1/);
    expect(destroyedBy(await applyEdit(rig(), (file) => (file.size = "m1.xlarge")))).toEqual([
      "replace openstack_compute_instance_v2.db_1",
      "replace openstack_compute_volume_attach_v2.db_1_data_attachment",
    ]);
  });

  it("destroys everything although the image is gone", () => expectCleanDestroy(rig()));
});

describe("an adopted server whose port Nova made", () => {
  const rig = useRig("lab", settings);
  const onlyPort = async () => (await call(rig(), "GET", `${neutron}/ports`)).ports[0];

  it("keeps its name, its floating IP and the groups that it came with", async () => {
    const { machine, disk, hostSettings } = await rig().standIn.createMachine({
      name: "node01.example.com",
      diskSizeGiB: 10,
    });
    const port = await onlyPort();
    const { networks } = await call(rig(), "GET", `${neutron}/networks?name=public`);
    const { floatingip } = await call(rig(), "POST", `${neutron}/floatingips`, {
      floatingip: { floating_network_id: networks[0].id, port_id: port.id },
    });
    const before = await onlyMachine(rig());
    const host: any = { ...hostSettings, adopt: { id: machine.id, disks: { data: disk.id } } };
    host.openstack.adopt.floatingIp = floatingip.id;

    expect(destroyedBy(await applyEdit(rig(), ({ pools }) => (pools.db.hosts = { 1: host })))).toEqual([]);
    expect(await rig().standIn.machines()).toEqual([before]);
    expect(rig().emitted.host("db_1")).toMatchObject({ name: "node01", address: floatingip.floating_ip_address });
    expect((await onlyPort()).security_groups).toHaveLength(3);
    expect((await onlyPort()).security_groups).toContain(port.security_groups[0]);
    expect(summary(await rig().plan())).toEqual([]);
  });

  it("keeps both addresses through each rebuild", async () => {
    const { addresses } = await onlyMachine(rig());
    for (const generation of [1, 2]) {
      expect(destroyedBy(await applyEdit(rig(), rebuild(generation)))).toContain(
        "replace openstack_compute_instance_v2.db_1",
      );
      expect((await onlyMachine(rig())).addresses).toEqual(addresses);
    }
  });

  it("then needs no word of adoption in the file", async () => {
    rig().edit(({ pools }) => (pools.db.hosts = { 1: { generation: 2 } }));
    expect(summary((await rig().plan()).filter(({ type }) => type !== "terraform_data"))).toEqual([]);
  });

  it("leaves nothing behind, not even the first boot volume", () => expectCleanDestroy(rig()));
});

describe("an adopted server that boots from its hypervisor's disk", () => {
  const rig = useRig("lab", { ...settings, pools: { db: { count: 0 } } });

  it("gets a boot volume only when it is rebuilt", async () => {
    await rig().apply();
    const firstOf = async (path: string, key: string) => (await call(rig(), "GET", path))[key][0].id;
    const { server } = await call(rig(), "POST", `${endpoints.compute}/servers`, {
      server: {
        name: "veteran",
        imageRef: await firstOf(`${endpoints.image}/v2/images`, "images"),
        flavorRef: await firstOf(`${endpoints.compute}/flavors/detail`, "flavors"),
        networks: [{ uuid: await firstOf(`${neutron}/networks?name=tenant-net`, "networks") }],
      },
    });
    const host = { size: "m1.tiny", adopt: { id: server.id }, openstack: { adopt: { bootVolume: "none" } } };
    const volumes = async () => (await rig().standIn.leftovers()).filter((each) => each.startsWith("Volume"));

    expect(destroyedBy(await applyEdit(rig(), ({ pools }) => (pools.db = { hosts: { 1: host } })))).toEqual([]);
    expect(summary(await rig().plan())).toEqual([]);
    expect(await volumes()).toEqual([]);
    await applyEdit(rig(), rebuild(1));
    expect(await volumes()).toEqual([expect.stringMatching(/^Volume lab-db/)]);
  });
});
