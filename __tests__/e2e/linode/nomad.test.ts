import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { REGION_WITHOUT_METADATA } from "../../../rig/platforms/linode/linodes";
import { attempt, succeeded } from "../../../rig/process";
import { applyEdit, describeOn, expectCleanDestroy, machineIds, summary, useRig } from "../support/rig";
import { history, list } from "./api";
import { base } from "./base";

const covered = ["firewall_device_add", "linode_boot"];

describeOn("linode", "a whole Nomad cluster on Linode", () => {
  const password = "a root password 4711";
  const rig = useRig("lab", {
    ...base,
    profile: "nomad",
    linode: {
      ...base.linode,
      rootPassword: true,
      stackScript: { id: 1226547, fields: { motd: '${hi} "%{there}"' }, secretFields: ["token"] },
    },
    pools: { server: { count: 1 }, client: { count: 2 } },
  });
  const histories = async () => Promise.all((await machineIds(rig())).map((id) => history(rig(), id)));

  async function expectFirewallsToAdmitMembersOnly() {
    const members = rig()
      .emitted.hosts()
      .map(({ privateAddress }) => `${privateAddress}/32`);
    const firewalls = await list(rig(), "networking/firewalls");
    expect(firewalls).toHaveLength(2);
    for (const { rules } of firewalls) {
      expect(rules.inbound_policy).toBe("DROP");
      const admitted = rules.inbound.flatMap(({ addresses }: any) => addresses.ipv4);
      expect(new Set(admitted)).toEqual(new Set([...members, ...rig().file.read().ssh.allowFrom]));
    }
  }

  it("boots no host while another host's create has failed", async () => {
    Object.assign(rig().env, { TF_VAR_linode_root_password: password, TF_VAR_linode_stackscript_token: "t0ken-4711" });
    rig().faults.machineQuota = 2;
    expect((await rig().terraform.attempt("apply")).output).toContain("Account Limit reached");
    expect(await histories()).toEqual([[], []]);
  });

  it("then attaches each firewall before that host's first boot", async () => {
    rig().faults.machineQuota = undefined;
    await rig().apply();
    expect(await histories()).toEqual([covered, covered, covered]);
    await expectFirewallsToAdmitMembersOnly();
  });

  it("hands Linode the root password and the StackScript's fields, and writes no secret into a file", () => {
    const disks = rig().requests.filter(({ method, url }) => method === "POST" && url.endsWith("/disks"));
    const fields = { motd: '${hi} "%{there}"', token: "t0ken-4711" };
    expect(disks.map(({ body }) => JSON.parse(body)).filter(({ image }) => image)).toMatchObject(
      Array(3).fill({ root_pass: password, stackscript_id: 1226547, stackscript_data: fields }),
    );
    const emitted = readdirSync(rig().emitted.directory, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => join(parentPath, name));
    expect(emitted).toHaveLength(7);
    for (const file of [join(rig().terraform.directory, "cdk.tf.json"), ...emitted]) {
      expect(readFileSync(file, "utf8")).not.toMatch(/password 4711|t0ken-4711/);
    }
  });

  it("emits files in which Ansible pairs each address with that machine's label", async () => {
    const shown = await attempt("ansible-inventory", ["--list", "-i", join(rig().emitted.directory, "nomad/hosts")]);
    const groups = JSON.parse(succeeded(shown, "ansible-inventory").stdout);
    const { nomad_data: data, cluster_uuid: tag } = parse(rig().emitted.read("nomad/group_vars/nomad/vars"));
    const instances = [...data.server, ...data.client].map(({ instance }) => instance);
    expect([...groups.nomad_cluster.hosts, ...groups.nomad_client.hosts]).toEqual(instances.map((it) => it.ip_pub1));

    const linodes = await list(rig(), "linode/instances");
    expect(instances).toHaveLength(linodes.length);
    for (const { hostname, ip_pub1, ip_priv1 } of instances) {
      const linode = linodes.find(({ label }) => label === hostname);
      expect([ip_priv1, ip_pub1]).toEqual(linode.ipv4.toSorted());
      expect(linode).toMatchObject({ tags: [tag], has_user_data: true, disk_encryption: "enabled" });
    }
  });

  it("covers a rebuilt host first too, and stops admitting its old address", async () => {
    await applyEdit(rig(), ({ pools }) => (pools.client.hosts = { 2: { generation: 1 } }));
    expect(await histories()).toEqual([covered, covered, covered]);
    await expectFirewallsToAdmitMembersOnly();
  });

  it("boots a host again after a resize that adds no storage", async () => {
    const { id } = await rig().machine("client_1");
    await applyEdit(rig(), ({ pools }) => (pools.client.hosts[1] = { size: "g6-dedicated-2" }));
    expect(await history(rig(), id)).toEqual([...covered, "linode_shutdown", "linode_boot"]);
    expect(summary(await rig().plan())).toEqual([]);
  });

  it("powers each host off before its firewall goes", async () => {
    const ids = await machineIds(rig());
    await expectCleanDestroy(rig());
    for (const id of ids) {
      expect((await history(rig(), id)).slice(-2)).toEqual(["linode_shutdown", "firewall_device_remove"]);
    }
  });
});

describeOn("linode", "Linode without cloud-init", () => {
  const rig = useRig("lab", {
    ...base,
    profile: "ansible",
    image: "private/4711",
    linode: { region: REGION_WITHOUT_METADATA, metadata: false, labelPrefix: "team-" },
    disks: { data: { sizeGiB: 10, mount: "/srv/data" } },
  });

  it("still logs in, names the host and mounts its volume", async () => {
    await rig().apply();
    const script = "! command -v cloud-init && cat /etc/hostname && findmnt -n -o FSTYPE /srv/data";
    expect(await rig().emitted.ssh("node_1", script)).toBe("lab-node-1\next4");
    expect(await rig().standIn.machines()).toMatchObject([{ name: "team-lab-node-1" }]);
  });
});

describeOn("linode", "adopting a marketplace client", () => {
  const nomad = { clusterUuid: "1a2b3c4d-us-ord", servers: ["192.168.200.11"] };
  const rig = useRig("lab", { ...base, profile: "nomad", nomad, pools: { client: { count: 1 } } });
  let id: string;

  it("refuses one in another region, and says why", async () => {
    ({ id } = (await rig().standIn.createMachine({ name: "shop_eu-client-2-9f3c01ab", diskSizeGiB: 10 })).machine);
    rig().edit((file) => ((file.linode.region = "eu-west"), (file.pools.client.hosts = { 1: { adopt: { id } } })));
    expect((await rig().terraform.attempt("plan")).output).toMatch(/cannot be adopted[^]*not\s+in\s+eu-west/);
  });

  it("covers it with no reboot, and keeps its label and its tags", async () => {
    await applyEdit(rig(), (file) => (file.linode.region = base.linode.region));
    expect(await history(rig(), id)).toEqual(["firewall_device_add"]);
    const [linode] = await list(rig(), "linode/instances");
    expect([linode.label, ...linode.tags.sort()]).toEqual([
      "shop_eu-client-2-9f3c01ab",
      nomad.clusterUuid,
      "made-elsewhere",
    ]);
    expect(rig().emitted.read("nomad/group_vars/nomad/vars")).toContain("hostname: shop-eu-client-2-9f3c01ab\n");
    expect(summary(await rig().plan())).toEqual([]);
  });

  it("replaces nothing when adopt leaves the file", async () => {
    rig().edit(({ pools }) => delete pools.client.hosts);
    expect(summary(await rig().plan()).filter((line) => line.includes("linode_"))).toEqual([
      "update linode_instance.client_1",
    ]);
  });
});
