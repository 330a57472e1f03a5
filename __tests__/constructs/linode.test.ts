import { example, synth } from "../support/clusters";

const stack = (...edits: object[]) => synth(example("linode-nomad", { nomad: { uuid: "9f3c01ab" } }, ...edits));

it("makes every client, with the original's label, plan, private address and tag", () => {
  const { linode_instance: instances } = stack({ tags: { team: "data" } }).resource;
  expect(Object.values(instances)).toMatchObject(
    [1, 2, 3].map((n) => ({
      label: `nomad-client-${n}-9f3c01ab`,
      region: "us-ord",
      type: "g6-dedicated-4",
      private_ip: true,
      disk_encryption: "enabled",
      tags: ["1a2b3c4d-us-ord", "team:data"],
    })),
  );
});

it("boots a host only after its firewall is attached", () => {
  const { resource } = stack();
  expect(resource.linode_instance.client_2.booted).toBe(false);
  expect(resource.linode_instance.client_2.image).toBeUndefined();
  expect(resource.linode_instance_config.client_2_config.linode_id).toContain(
    "linode_firewall_device.client_2_firewall",
  );
});

it("refers to no host from a firewall in a VPC", () => {
  const file = example("linode-nomad", { profile: "ansible", linode: { vpcRange: "10.8.0.0/24" } });
  const { resource, locals } = synth({ ...file, nomad: undefined });
  expect(JSON.stringify(resource.linode_firewall)).not.toContain("${");
  expect(locals.member_ranges).toBeUndefined();
});

it("opens the servers' ports on the server pool alone", () => {
  const file = example("linode-nomad", { pools: { server: { count: 3 } } });
  const { linode_firewall: firewalls } = synth({ ...file, nomad: undefined }).resource;
  const fromOutside = (pool: string) =>
    firewalls[pool].inbound.filter(({ ipv4 }: any) => Array.isArray(ipv4)).map(({ ports }: any) => ports);
  expect(fromOutside("pool_server")).toEqual(["22, 80, 443, 4646"]);
  expect(fromOutside("pool_client")).toEqual(["22"]);
});

it("has no root password and no StackScript unless asked", () => {
  const root = stack().resource.linode_instance_disk.client_1_root;
  expect(Object.keys(root).filter((key) => /root_pass|stackscript/.test(key))).toEqual([]);
});

it("takes the root password and secret fields from sensitive variables, and other fields as text", () => {
  const stackScript = { id: 1226547, fields: { motd: "${hi}" }, secretFields: ["token"] };
  const { variable, resource } = stack({ linode: { rootPassword: true, stackScript } });
  expect(resource.linode_instance_disk.client_1_root).toMatchObject({
    root_pass: "${var.linode_root_password}",
    stackscript_id: 1226547,
    stackscript_data: { motd: "$${hi}", token: "${var.linode_stackscript_token}" },
  });
  expect(variable.linode_root_password).toMatchObject({ sensitive: true });
  expect(variable.linode_stackscript_token).toMatchObject({ sensitive: true });
});

it("gives root no key when the login is another user", () => {
  const keysOf = (user: string) => stack({ ssh: { user } }).resource.linode_instance_disk.client_1_root.authorized_keys;
  expect(keysOf("root")).toBe("${local.ssh_public_keys}");
  expect(keysOf("admin")).toBeUndefined();
});

it("imports every adopted host's parts and volumes", () => {
  const adopt = (id: number) => ({ adopt: { id: `${id}`, disks: { data: `${id + 1}` } } });
  const json = stack({
    disks: { data: { sizeGiB: 20 } },
    pools: { client: { hosts: { 1: adopt(10), 3: adopt(30) } } },
  });
  expect(json.import.map(({ to }: any) => to).sort()).toEqual(
    ["client_1", "client_3"]
      .flatMap((host) => [
        `linode_instance.${host}`,
        `linode_instance_config.${host}_config`,
        `linode_instance_disk.${host}_root`,
        `linode_instance_disk.${host}_swap`,
        `linode_volume.${host}_data`,
      ])
      .sort(),
  );
});
