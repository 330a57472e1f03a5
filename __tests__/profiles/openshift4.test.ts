import { diffClusters } from "../../model/diff";
import { variablesOf } from "../../model/variables";
import { renderFirewallPolicy } from "../../profiles/openshift4/access";
import { renderHaproxy } from "../../profiles/openshift4/haproxy";
import { renderSealedSecrets } from "../../profiles/openshift4/sealed-secrets";
import { clusterOf, example, faultsOf, filesOf } from "../support/clusters";
import { publicKeyLines } from "../support/keys";

/** Null takes a setting out. */
const oak = (...edits: object[]) =>
  JSON.parse(JSON.stringify(example("vsphere-openshift", ...edits), (_, value) => value ?? undefined));
const own = (openshift4: object) => ({ openshift4 });
const worker = (patch: object) => ({ pools: { worker: patch } });
const done = own({ bootstrap: "done" });
const names = (file: object) => clusterOf(file).hosts.map(({ name }) => name);

function members(file: object, section: string) {
  const text = renderHaproxy(clusterOf(file))
    .split("\n\n")
    .find((part) => part.startsWith(`listen ${section}\n`))!;
  return [...text.matchAll(/^ {2}server (\S+) \S+( backup)?/gm)].map(([, name, backup = ""]) => name + backup);
}

describe("the openshift4 profile", () => {
  it("accepts the example without a warning", () => {
    expect(faultsOf(oak())).toEqual([]);
    expect(names(oak())).toEqual(["bootstrap", "master1", "master2", "master3", "worker1", "worker2"]);
  });

  it("goes by roles, whatever the pools and hosts are called", () => {
    const at = (last: number) => ({ firstAddress: `192.0.2.${last}` });
    const pools = {
      seed: { roles: ["bootstrap"], vsphere: at(20), hosts: { 1: { name: "first" } } },
      brain: { roles: ["control-plane"], count: 3, vsphere: at(21) },
      "master-like": { count: 2, vsphere: at(31) },
    };
    const file = { ...oak(), pools };
    expect(members(file, "api")).toEqual(["brain1", "brain2", "brain3", "first backup"]);
    expect(members(file, "https").slice(0, 3)).toEqual(["master-like1", "master-like2", "brain1 backup"]);
    expect(names({ ...oak(done), pools })).not.toContain("first");
  });

  it("sends ingress to the control plane of a compact cluster", () => {
    expect(members(oak(worker({ count: 0 })), "http")).toEqual(["master1", "master2", "master3"]);
  });

  it("lets firewalld admit only members to 22623, and only the bootstrap node to httpd", () => {
    const rules = (file: object, port: number) =>
      renderFirewallPolicy(clusterOf(file))
        .split("\n")
        .filter((line) => line.includes(`port="${port}"`))
        .map((line) => (line.includes("<reject/>") ? "reject" : /address="(?:192.0.2.)?(.*?)"/.exec(line)![1]));
    expect(rules(oak(), 22623)).toEqual(["10", "20", "21", "22", "23", "31", "32", "reject"]);
    expect(rules(oak(), 6443)).toContain("203.0.113.0/24");
    expect(rules(oak(own({ helper: { httpPort: 8099 } })), 8099)).toEqual(["20", "reject"]);
    expect(rules(oak(done), 8080)).toEqual([]);
  });

  it("lists both API names' PTR records for another DNS system, and none for the wildcard", () => {
    const pointers = filesOf(oak(own({ dns: null })))["dns-records.zone"]!.match(/^10\.2\.0\.192\..*/gm);
    expect(pointers).toEqual([
      "10.2.0.192.in-addr.arpa. 300 IN PTR api.oak.example.com.",
      "10.2.0.192.in-addr.arpa. 300 IN PTR api-int.oak.example.com.",
    ]);
  });

  it("puts all of Sealed Secrets in the user's namespace, and keeps the core API group empty", () => {
    const text = renderSealedSecrets(clusterOf(oak(own({ sealedSecrets: { namespace: "keys" } }))));
    expect(new Set(text.match(/"namespace":"[^"]*"/g))).toEqual(new Set(['"namespace":"keys"']));
    expect(text).toContain('"kind":"Namespace","metadata":{"name":"keys"}');
    expect(text).toContain('"apiGroups":[""]');
  });

  it("requires of a remote run the variables that stand for files, and no bootstrap file once that is done", () => {
    const required = (file: object) => variablesOf(clusterOf(file)).flatMap((each) => (each.required ? each.name : []));
    const cloud = {
      backend: { type: "cloud", organization: "acme" },
      ssh: { bastion: { host: "jump.example.com", hostKey: publicKeyLines.ecdsa } },
    };
    expect(required(oak())).toEqual(["dns_key_secret"]);
    expect(required(oak(cloud))).toContain("openshift_bootstrap_ignition");
    expect(required(oak(cloud, done))).toEqual([
      ...["ssh_private_key", "openshift_master_ignition", "openshift_worker_ignition", "openshift_kubeconfig"],
      ...["sealed_secrets_certificate", "sealed_secrets_key", "dns_key_secret"],
    ]);
  });

  it("tells a reviewer that bootstrap: done deletes one host, and its disk without a refusal", () => {
    const disks = { disks: { data: { sizeGiB: 10 } } };
    const diff = diffClusters(clusterOf(oak(disks)), clusterOf(oak(disks, done)));
    expect([...diff.hosts, ...diff.disks].map(({ id, action, refused }) => [id, action, refused])).toEqual([
      ["bootstrap_1", "deleted", false],
      ["bootstrap_1_data", "deleted", false],
    ]);
  });

  it("tells a reviewer that a DHCP node's new address changes its records, and a new name replaces it", () => {
    const dhcp = { vsphere: { subnet: null, gateway: null } };
    const actions = (edit: object) =>
      diffClusters(clusterOf(oak(dhcp)), clusterOf(oak(dhcp, worker({ hosts: { 1: edit } })))).hosts.map(
        ({ action }) => action,
      );
    expect(actions({ vsphere: { address: "192.0.2.99" } })).toEqual(["changed"]);
    expect(actions({ name: "other" })).toEqual(["replaced"]);
  });

  it.each([
    [{ domain: null }, "domain: is missing"],
    [{ domain: "Oak.example.com" }, "domain: is not a cluster's domain"],
    [{ domain: `${"a".repeat(50)}.example.com` }, "the limit is 63"],
    [{ pools: { bootstrap: null } }, "a new cluster needs one bootstrap host, not 0"],
    [{ pools: { master: { count: 2 } } }, "pools.master.count: OpenShift needs 3 to 5"],
    [worker({ count: 1 }), "warning: pools.worker.count: the two routers"],
    [worker({ roles: ["compute", "control-plane"] }), "a node has one role, not 2"],
    [worker({ roles: ["workr"] }), 'has no role "workr"'],
    [worker({ vsphere: { memoryMiB: 4096 } }), "pools.worker.vsphere.memoryMiB: 4096 is too little for a compute node"],
    [{ vsphere: { cores: 2 } }, "2 is too little for a control-plane node"],
    [{ vsphere: { hardwareVersion: 13 } }, "Write at least 15"],
    [{ rootDisk: { sizeGiB: 50 } }, "Write at least 100"],
    [worker({ hosts: { 1: { name: "api" } } }), "is the load balancer's"],
    [worker({ hosts: { 1: { name: "My_node" } } }), "Kubernetes refuses"],
    [worker({ vsphere: { firstAddress: "192.0.2.9" } }), "gives worker2 the helper's address"],
    [{ vsphere: { subnet: null, gateway: null }, ...worker({ vsphere: { firstAddress: null } }) }, "DHCP reserves"],
    [{ vsphere: { nameservers: [] } }, "cannot find api-int"],
    [{ steps: ["true"] }, "steps: OpenShift manages its nodes itself"],
    [{ disks: { data: { sizeGiB: 10, mount: "/srv" } } }, "disks.data.mount: OpenShift manages"],
    [{ readiness: false }, "unless the deploy reaches the helper"],
    [{ firewall: null }, "warning: firewall.allowFrom: only the nodes"],
    [own({ helper: null }), "openshift4.helper.address: is missing"],
    [own({ helper: { httpPort: 443 } }), "HAProxy has port 443"],
    [own({ installDirectory: "install" }), "a path that starts with ~/ or /"],
    [own({ dns: { tsig: null } }), "needs one way to sign updates"],
    [own({ dns: { server: null } }), "openshift4.dns.server: is missing"],
    [own({ dns: { tsig: null, kerberos: { realm: "EXAMPLE.COM" } } }), "Kerberos finds a service by name"],
    [own({ dns: { zone: "k.example.com" } }), "does not hold oak.example.com"],
    [own({ dns: { reverseZones: ["10.in-addr.arpa"] } }), "none holds 10.2.0.192.in-addr.arpa"],
  ])("reports %j", (edit, fault) => {
    expect(faultsOf(oak(edit))).toContainEqual(expect.stringContaining(fault));
  });
});
