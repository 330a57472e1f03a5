import fc from "fast-check";
import { firewallRules } from "../../../model/firewall";
import { firewallLabel, linodeLabel, volumeLabel } from "../../../model/platforms/linode/labels";
import { packedRules } from "../../../model/platforms/linode/rules";
import { clusterOf, example, exampleText, faultsOf } from "../../support/clusters";

const file = (...edits: object[]) => example("linode-nomad", ...edits);
const plain = (...edits: object[]) => ({ ...file({ profile: "ansible" }, ...edits), nomad: undefined });
const firstHost = (settings: object) => ({ pools: { client: { hosts: { 1: settings } } } });
const disks = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`d${n}`, { sizeGiB: 10 }]));

describe("checks", () => {
  it("passes the example", () => expect(faultsOf(exampleText("linode-nomad"))).toEqual([]));

  it.each([
    [{ nomad: { prefix: "p".repeat(33) } }, /label "p+-client-3-\w+" has 51 characters/],
    [{ nomad: { prefix: "p".repeat(32) }, pools: { client: { count: 10 } } }, /client-10-\w+" has 51 characters/],
    [firstHost({ name: "1st" }), /hosts\.1\.name: the label "1st" must start with a letter/],
    [firstHost({ name: "a--b" }), /must not hold --/],
    [firstHost({ name: "ab" }), /has 2 characters/],
    [{ tags: { ab: "" } }, /tags\.ab: the tag "ab" has 2 characters/],
    [{ tags: { team: "x".repeat(46) } }, /tags\.team: .* has 51 characters/],
    [{ tags: { team: "a", Team: "A" } }, /only in case/],
    [{ image: "Ubuntu 24.04" }, /image: needs an image's id/],
    [{ size: "m1.large" }, /size: needs a plan's id/],
    [{ zones: ["a"] }, /zones: a Linode region has no zones/],
    [{ rootDisk: { type: "ssd" } }, /rootDisk\.type: Linode has one kind/],
    [{ disks: { data: { sizeGiB: 10, type: "ssd" } } }, /disks\.data\.type: Linode has one kind/],
    [{ disks: { data: { sizeGiB: 9 } } }, /disks\.data\.sizeGiB: .*Write 10 to 16384/],
    [{ disks: disks(7) }, /warning.*small plans take 6 volumes/],
    [{ disks: disks(63) }, /at most 62 volumes/],
    [firstHost({ adopt: { id: "nomad-client-1" } }), /adopt\.id: "nomad-client-1" is not an id/],
    [{ linode: { stackScript: { fields: { a: "b" } } } }, /stackScript\.id: is missing/],
    [{ linode: { stackScript: { id: 1, fields: { a: "b" }, secretFields: ["a"] } } }, /also in secretFields/],
    [{ linode: { metadata: false }, ssh: { user: "admin" } }, /ssh\.user: .*only root exists/],
    [{ linode: { metadata: false }, cloudInit: { packages: ["jq"] } }, /cloudInit: .*Move this to steps/],
    [{ cloudInit: { runcmd: ["x".repeat(13_000)] } }, /linode takes 12288/],
    [{ firewall: { rules: [{ ports: ["80"], from: ["192.168.0.0/16"] }] } }, /warning.*admits other customers/],
    [{ pools: { client: { count: 2500 } } }, /pools\.client: its firewall needs \d+ rules, and Linode takes 25/],
  ])("reports %j", (edit, fault) => expect(faultsOf(file(edit))).toEqual([expect.stringMatching(fault)]));

  it.each([
    [{ linode: { vpcRange: "192.168.128.0/24" } }, /vpcRange: Linode keeps VPCs inside/],
    [{ linode: { vpcRange: "10.0.0.0/29" }, pools: { client: { count: 5 } } }, /vpcRange: is too small for 5 hosts/],
    [{ linode: { vpcRange: "10.0.0.0/24" }, ...firstHost({ adopt: { id: "7" } }) }, /cannot join a VPC/],
  ])("reports %j", (edit, fault) => expect(faultsOf(plain(edit))).toEqual([expect.stringMatching(fault)]));

  it("takes five thousand hosts in a VPC", () => {
    expect(faultsOf(plain({ linode: { vpcRange: "10.0.0.0/16" }, pools: { client: { count: 5000 } } }))).toEqual([]);
  });

  it("takes the longest prefix that fits, and a thousand hosts", () => {
    expect(faultsOf(file({ nomad: { prefix: "p".repeat(32) } }))).toEqual([]);
    expect(faultsOf(file({ pools: { client: { count: 1000 } } }))).toEqual([]);
  });
});

describe("labels", () => {
  it("keeps two clusters' hosts apart, without repeating the cluster's name", () => {
    const labelOf = (settings: object) => {
      const cluster = clusterOf(settings);
      return linodeLabel(cluster, cluster.hosts[0]!);
    };
    expect(labelOf({ ...plain({ profile: "kubernetes" }), pools: undefined })).toBe("lab-master01");
    expect(labelOf(plain())).toBe("lab-client-1");
    expect(labelOf(file({ nomad: { uuid: "9f3c01ab" } }))).toBe("nomad-client-1-9f3c01ab");
  });

  it.each(["lab", "9_lives", "an-environment-with-a-very-long-name"])("fits volumes and firewalls in %s", (name) => {
    const cluster = clusterOf(file({ disks: disks(2), pools: { server: { count: 0 }, gpu: {} } }), { name });
    const labels = [
      ...cluster.hosts.flatMap((host) => host.disks.map((disk) => volumeLabel(cluster, host, disk))),
      ...cluster.pools.map((pool) => firewallLabel(cluster, pool)),
    ];
    expect(new Set(labels).size).toBe(11);
    for (const label of labels) expect(label).toMatch(/^(?=.{3,32}$)[a-z](?:-?[a-z0-9])+$/);
  });
});

describe("firewall rules", () => {
  it("names every member once for each protocol, 255 to a rule", () => {
    const [rules] = packedRules(clusterOf(plain({ pools: { client: { count: 600 } } }))).values();
    expect(rules!.filter(({ protocol }) => protocol === "ICMP").map(({ sources }) => sources)).toEqual([
      { start: 0, end: 255 },
      { start: 255, end: 510 },
      { start: 510, end: 600 },
    ]);
  });

  it("permits exactly what the file permits, within the API's limit on ports", () => {
    const sources = ["cluster", "198.51.100.0/24", "198.51.101.7/32"];
    const range = fc.tuple(fc.integer({ min: 1, max: 90 }), fc.nat(2)).map(([from, more]) => `${from}-${from + more}`);
    const rule = fc.record({
      protocol: fc.constantFrom("tcp", "udp"),
      ports: fc.array(range, { minLength: 1, maxLength: 14, size: "max" }),
      from: fc.subarray(sources, { minLength: 1 }),
    });
    const portsFrom = (from: number, to: number = from) => Array.from({ length: to - from + 1 }, (_, n) => from + n);
    const property = fc.property(fc.array(rule, { maxLength: 4 }), (rules) => {
      const cluster = clusterOf(plain({ firewall: { rules } }));
      const wanted = firewallRules(cluster).flatMap(({ protocol, ports, source }) =>
        ports ? portsFrom(ports.from, ports.to).map((port) => `${protocol.toUpperCase()} ${port} ${source}`) : [],
      );
      const packed = [...packedRules(cluster).values()].flat().filter(({ ports }) => ports);
      const permitted = packed.flatMap(({ protocol, ports, sources }) =>
        ports!
          .split(", ")
          .flatMap((item) => portsFrom(...(item.split("-").map(Number) as [number])))
          .flatMap((port) => ("start" in sources ? ["cluster"] : sources).map((from) => `${protocol} ${port} ${from}`)),
      );
      expect(new Set(permitted)).toEqual(new Set(wanted));
      for (const { ports } of packed) expect(ports!.split(/[,-]/).length).toBeLessThanOrEqual(15);
    });
    fc.assert(property, { seed: 4, numRuns: 40 });
  });

  it("opens each of Linode's protocols for `all`", () => {
    const cluster = clusterOf(plain({ firewall: { rules: [{ protocol: "all", from: ["198.51.100.0/24"] }] } }));
    const open = [...packedRules(cluster).values()].flat().filter(({ sources }) => `${sources}` === "198.51.100.0/24");
    expect(open.map(({ protocol, ports }) => [protocol, ports])).toEqual(
      ["TCP", "UDP", "ICMP", "IPENCAP"].map((protocol) => [protocol, undefined]),
    );
  });
});
