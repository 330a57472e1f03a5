import { parse } from "yaml";
import { firewallRules } from "../../model/firewall";
import { clusterOf, example, faultsOf, filesOf } from "../support/clusters";

const joining = (...edits: object[]) => example("linode-nomad", { nomad: { uuid: "9f3c01ab" } }, ...edits);
const whole = (...edits: object[]) => ({ ...joining({ pools: { server: { count: 3 } } }, ...edits), nomad: undefined });
const varsText = (file: object) => filesOf(file)["nomad/group_vars/nomad/vars"]!;
const varsOf = (file: object) => parse(varsText(file), { version: "1.1" });

it("writes the playbooks' two files in their own layout", () => {
  const file = joining({ pools: { client: { count: 1 } } });
  expect(varsText(file).replace(/^[^#]*/, "")).toBe(`# BEGIN INSTANCE VARS
nomad_data:
  client:
    - nomad-client-1:
      instance:
        hostname: nomad-client-1-9f3c01ab
        ip_pub1: 203.0.113.1
        ip_priv1: 10.0.0.1
# END INSTANCE VARS
`);
  expect(filesOf(file)["nomad/hosts"]).toBe(
    "# BEGIN NOMAD LINODES\n[nomad_cluster]\n[nomad_client]\n203.0.113.1\n# END NOMAD LINODES\n",
  );
});

it("gives the roles their plain inputs, with the types that they compare", () => {
  expect(varsOf(joining())).toMatchObject({
    region: "us-ord",
    cluster_uuid: "1a2b3c4d-us-ord",
    cluster_mode: "client",
    cluster_size: 3,
    is_provisioner: "true",
    sudo_username: "admin",
  });
  expect(varsOf(whole())).toMatchObject({ cluster_mode: "cluster", cluster_size: 6, servers: 3, clients: 3 });
});

it("keeps the inventory and nomad_data in the same numeric order, across a retired host", () => {
  const file = whole({ pools: { client: { count: 10, retired: [3] } } });
  const { server, client } = varsOf(file).nomad_data;
  const addresses = (items: any[]) => items.map(({ instance }) => instance.ip_pub1);
  expect(client.map((item: object) => Object.keys(item)[0])).toEqual(
    [1, 2, 4, 5, 6, 7, 8, 9, 10, 11].map((n) => `nomad-client-${n}`),
  );
  expect(filesOf(file)["nomad/hosts"]!.split("\n").slice(1, -2)).toEqual([
    "[nomad_cluster]",
    ...addresses(server),
    "[nomad_client]",
    ...addresses(client),
  ]);
});

it("names hosts the same on every run, and differently in another environment", () => {
  const nameIn = (name: string) => clusterOf(whole(), { name }).hosts[0]!.name;
  expect(nameIn("lab")).toBe("nomad-client-1-a51146d3");
  expect(nameIn("prod")).not.toBe(nameIn("lab"));
});

it("keeps dots and underscores out of host names, and a name that looks like a boolean as text", () => {
  const hosts = { 2: { name: "yes" } };
  const { client } = varsOf(joining({ nomad: { prefix: "shop_eu.a" }, pools: { client: { hosts } } })).nomad_data;
  expect(client.slice(0, 2).map(({ instance }: any) => instance.hostname)).toEqual([
    "shop-eu-a-client-1-9f3c01ab",
    "yes",
  ]);
});

it("tags a new cluster with the name of its datacenter, and guards its servers", () => {
  const { hosts } = clusterOf(whole());
  for (const host of hosts) expect(Object.keys(host.settings.tags)).toEqual([varsOf(whole()).cluster_uuid]);
  expect(hosts.filter(({ guarded }) => guarded).map(({ id }) => id)).toEqual(["server_1", "server_2", "server_3"]);
});

it("makes servers by default only when the file names none to join", () => {
  const poolsOf = (file: object) => clusterOf({ ...file, pools: undefined }).pools.map(({ name }) => name);
  expect(poolsOf(joining())).toEqual(["client"]);
  expect(poolsOf(whole())).toEqual(["server", "client"]);
});

it("lists the servers where there are no tags to find them by", () => {
  const onOpenStack = (edit: object) => ({ ...example("openstack-kubernetes"), profile: "nomad", ...edit });
  const nomad = { servers: ["10.9.0.1"], clusterUuid: "dc1" };
  expect(varsOf(onOpenStack({ nomad, pools: undefined }))).toMatchObject({
    region: "global",
    consul_retry_join: ["10.9.0.1"],
  });
  expect(varsOf(onOpenStack({ pools: undefined })).consul_retry_join).toEqual(["10.0.0.1", "10.0.0.2", "10.0.0.3"]);
  expect(varsOf(whole({ linode: { vpcRange: "10.0.0.0/24" } })).consul_retry_join).toHaveLength(3);
  expect(varsOf(joining()).consul_retry_join).toBeUndefined();
});

it("admits members, named servers and peers to gossip, gRPC and job ports, and no one else", () => {
  const rules = firewallRules(clusterOf(joining({ nomad: { servers: ["192.168.200.1"], peers: ["192.168.200.2"] } })));
  for (const port of [8301, 8502, 25_000]) {
    const admitted = rules.filter(({ ports }) => ports && ports.from <= port && port <= ports.to);
    expect(new Set(admitted.map(({ source }) => source))).toEqual(
      new Set(["cluster", "192.168.200.1/32", "192.168.200.2/32"]),
    );
  }
});

it.each([
  [joining({ nomad: { servers: [] } }), /nomad\.servers: is missing/],
  [{ ...joining(), nomad: { servers: ["192.168.200.1"] } }, /nomad\.clusterUuid: is missing/],
  [joining({ pools: { server: { count: 3 } } }), /nomad\.servers: names an existing cluster/],
  [joining({ linode: { vpcRange: "10.0.0.0/24" } }), /linode\.vpcRange: .*cannot reach nomad\.servers/],
  [joining({ nomad: { region: "europe" } }), /nomad\.region: .*Set only linode\.region/],
  [joining({ nomad: { prefix: "a--b" } }), /nomad\.prefix: "a--b" is not valid/],
  [whole({ pools: { server: { count: 4 } } }), /warning.*Use an odd number/],
  [whole({ pools: { server: { roles: ["server", "client"] } } }), /pools\.server\.roles: .*never both/],
])("reports fault %#", (file, fault) => expect(faultsOf(file)).toEqual([expect.stringMatching(fault)]));

it("has Ansible check host keys, whatever the playbooks' ansible.cfg says", () => {
  const text = filesOf(example("linode-nomad"))["nomad/group_vars/all/host_keys.yml"];
  expect(text).toBe("ansible_ssh_host_key_checking: true\n");
});
