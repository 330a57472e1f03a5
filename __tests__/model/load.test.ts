import fc from "fast-check";
import { stringify } from "yaml";
import { limits } from "../../model/limits";
import { clusterOf, exampleNames, exampleText, faultsOf, lab, loadFile } from "../support/clusters";

const head = `platform: openstack
profile: ansible
image: Rocky 9
size: m1.small
openstack: { network: net }
ssh: { user: rocky, allowFrom: [203.0.113.0/24] }
`;

describe("faults", () => {
  it("gives every fault of a file in one run, each with its place and remedy", () => {
    const text = `${head}firewall:
  allowFrom: [10.0.0.0/33]
pools:
  node:
    cuont: 3
  db: { count: many }
  web: { count: 1, count: 2 }
  ${"p".repeat(40)}: {}
`;
    expect(faultsOf(text, { name: "n".repeat(25) })).toEqual(
      [
        /:8:15 firewall.allowFrom.0: "10.0.0.0\/33" is not an IPv4 CIDR range. Write one such as/,
        /:11:5 pools.node.cuont: unknown setting. Did you mean "count"\?/,
        /:12:16 pools.db.count: "many" is not valid here. Write a number/,
        /:13:20 pools.web.count: is already set on line 13. Keep one/,
        /:14:3 pools.p+: the host name .* has 68 characters, and the limit is 63. Shorten/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
  });

  it.each([
    ["", /1:1 the file is empty/],
    ["# only a comment\n", /1:1 the file is empty/],
    ["- a\n", /1:1 the file must be a mapping/],
    ["profile: ansible\n", /platform: is missing. Choose from: .*openstack/],
    ["platform: opnstack\nprofile: ansible\n", /1:11 platform: .*Did you mean "openstack"/],
    [`${head}pools:\n\tnode: {}\n`, /8:1 .*Indent with spaces/],
    [`${head}---\nplatform: aws\n`, /7:1 a second document/],
    [`${head}domain: *nowhere\n`, /7:9 \*nowhere names no anchor/],
    [head.replace("image: ", "image:\u00a0"), /3:1 .*no-break space/],
    [`${head}steps: [{ run: x, secrets: [version] }]\n`, /7:29 steps.0.secrets.0: "version" is not valid/],
    [`${head}count: 3\n`, /7:1 count: cannot stand at the top. Put it on a pool/],
    [`${head}vars: { a: {{ b }} }\n`, /7:\d+ vars.a: a key must be plain text/],
    [`${head}tags: { constructor: x }\n`, /7:9 tags.constructor: is a reserved name/],
    [`${head}disks: { data: { mount: /srv } }\n`, /disks.data.sizeGiB: is missing/],
    [`${head}pools: { node: { hosts: { 7: { size: big } } } }\n`, /7:27 pools.node.hosts.7: the pool has no host 7/],
    [
      `${head}pools: { node: { count: 3, roles: { zk: 5 } } }\n`,
      /7:37 pools.node.roles.zk: needs 5 hosts, but the pool has 3/,
    ],
    [`${head}pools: { node: { count: 2.5 } }\n`, /7:25 pools.node.count: 2.5 is out of range/],
    [`${head}pools: {}\n`, /7:1 pools: names no pool/],
    [`${head}firewall: { rules: [{ ports: [80] }] }\n`, /7:21 firewall.rules.0.from: is missing/],
    [
      `${head}firewall: { rules: [{ ports: [99999], from: cluster }] }\n`,
      /7:23 firewall.rules.0.ports: 99999 is out of range/,
    ],
    [head.replace("203.0.113.0/24", "203.0.113.7/24"), /Write 203.0.113.0\/24, or 203.0.113.7\/32/],
    [head.replace("user: rocky, ", ""), /6:1 ssh.user: is missing/],
    [head.replace("user:", "usr:"), /6:8 ssh.usr: unknown setting. Did you mean "user"/],
    [head.replace(", allowFrom: [203.0.113.0/24]", ""), /ssh.allowFrom: nothing may reach SSH/],
  ])("names the one cause in %j", (text, pattern) => {
    expect(faultsOf(text)).toEqual([expect.stringMatching(pattern)]);
  });

  it("does not repeat a private key that was pasted as a public one", () => {
    const faults = faultsOf(lab({ ssh: { publicKeys: ["-----BEGIN OPENSSH PRIVATE KEY-----\nsecret"] } }));
    expect(faults).toEqual([expect.stringContaining("is not an OpenSSH public key")]);
    expect(faults[0]).not.toContain("secret");
  });
});

describe("a blank never takes a default", () => {
  it.each([
    ["pools:\n  web:\n    count:\n", "9:5 pools.web.count"],
    ["pools: { web: { count } }", "pools.web.count"],
    ["pools: { web: { count: ~ } }", "pools.web.count"],
    ["pools: { web: { retired: } }", "pools.web.retired"],
    ["pools: { web: { roles: } }", "pools.web.roles"],
    ["pools: { web: { roles: { primary: } } }", "pools.web.roles.primary"],
    ["pools: { web: { size: } }", "pools.web.size"],
    ["pools: { web: { hosts: { 1: { generation: } } } }", "pools.web.hosts.1.generation"],
    ["disks: { data: { sizeGiB: 10, mount: } }", "disks.data.mount"],
    ["stateful:", "stateful"],
    ["backend: { type: }", "backend.type"],
    ["firewall: { allowFrom: }", "firewall.allowFrom"],
    ["firewall: { rules: [{ ports: 80, from: 0.0.0.0/0, pools: }] }", "firewall.rules.0.pools"],
    ["firewall: { rules: [{ ports: 80, from: 0.0.0.0/0, pools: [~] }] }", "firewall.rules.0.pools.0"],
  ])("in %j", (text, place) => {
    expect(faultsOf(head + text)).toEqual([expect.stringContaining(`${place}: has no value`)]);
  });

  it("nor the profile's pools", () => {
    expect(faultsOf(`${head}pools:\n`)).toEqual([expect.stringContaining("7:1 pools: names no pool")]);
  });

  it("while a name alone declares a pool, a disk or a tag, and a heading may be empty", () => {
    const text = `${head}steps:\nfirewall:\n  rules:\ntags:\n  web:\ndisks: { data: { sizeGiB: 10 } }\npools:\n  a:\n  b:\n    disks:\n      data:\n`;
    const { hosts, settings } = clusterOf(text);
    expect([hosts.flatMap(({ disks }) => disks.map(({ id }) => id)), settings.tags]).toEqual([
      ["a_1_data", "b_1_data"],
      { web: "" },
    ]);
  });
});

describe("pasted characters", () => {
  it.each([
    [head.replace("net }", "“net” }"), /5:23 openstack.network: has the curly quote “/],
    [head.replace("Rocky 9", "‘Rocky 9’"), /3:8 image: has the curly quote ‘/],
    [head.replace("Rocky 9", "Rocky 9”"), /image: has the curly quote ”/],
    [head.replace("Rocky 9", '"Rocky 9”'), /ends with a curly one/],
    [head.replace("Rocky 9", "Rocky\u00a09"), /image: has a no-break space \(U\+00A0\) at position 6/],
    [head.replace("m1.small", "m1.small\u200b"), /size: has an unseen character \(U\+200B\)/],
    [`${head}pools: { web: { count: “3” } }`, /pools.web.count: has the curly quote/],
    [`${head}tags: { team: «data» }`, /tags.team: has the curly quote/],
    [`${head}vars: { team: [„data“] }`, /vars.team.0: has the curly quote/],
    [`\`\`\`yaml\n${head}\`\`\`\n`, /1:1 .*Markdown's fence/],
    [`${head}zones:\n  – east\n`, /zones.0: starts with –/],
  ])("are named in %j", (text, pattern) => expect(faultsOf(text)).toEqual([expect.stringMatching(pattern)]));

  it("do not include the joiner inside an emoji", () => {
    expect(faultsOf(`${head}steps: [{ name: Greet 👩\u200d💻, run: echo a\u00a0b }]`)).toEqual([]);
  });

  it("stay in prose, and inside straight quotes", () => {
    const { tags } = clusterOf(`${head}tags: { a: Ann’s “best”, b: "“data”", c: 10\u00a0kg }`).settings;
    expect(tags).toEqual({ a: "Ann’s “best”", b: "“data”", c: "10\u00a0kg" });
  });
});

describe("files as people type them", () => {
  const clean = `${head}protect: true\npools:\n  node:\n    count: 10\n    retired: [3]\n`;
  it.each([
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["CR", clean.replaceAll("\n", "\r")],
    ["a quoted number", clean.replace("10", '"10"')],
    ["a leading zero", clean.replace("10", "010")],
    ["yes for true", clean.replace("true", "yes")],
    ["a quoted True", clean.replace("true", '"True"')],
    ["one value for a list", clean.replace("[3]", "3")],
    ["document markers", `---\n${clean}...\n`],
    ["a key with nothing after it", `${clean}tags:\n`],
    [
      "a merged anchor",
      clean.replace("pools:", "x-ten: &ten { count: 10 }\npools:").replace("    count: 10", "    <<: *ten"),
    ],
    ["JSON indented with tabs", JSON.stringify(lab({ pools: { node: { count: 10, retired: [3] } } }), undefined, "\t")],
  ])("reads %s like a clean file", (_, text) => {
    expect(clusterOf(text).pools[0]!.settings).toEqual(clusterOf(clean).pools[0]!.settings);
  });

  it("keeps text that YAML would take for something else", () => {
    const { tags } = clusterOf(`${head}tags: { version: 1.10, country: no, day: 2027-01-02, code: 007 }\n`).settings;
    expect(tags).toEqual({ version: "1.10", country: "no", day: "2027-01-02", code: "007" });
  });

  it("reads variables as Ansible would, and loses no digit", () => {
    const { vars } = clusterOf(
      `${head}vars: { a: yes, b: 0644, c: 1.10, d: 1.5, e: y, f: 12345678901234567890, g: ~ }\n`,
    ).settings;
    expect(vars).toEqual({ a: true, b: 0o644, c: "1.10", d: 1.5, e: "y", f: "12345678901234567890", g: null });
  });
});

describe("limits", () => {
  it("takes 5,000 hosts that each have settings of their own", () => {
    const hosts = Object.fromEntries(Array.from({ length: 5000 }, (_, index) => [index + 1, { size: `s${index}` }]));
    expect(clusterOf(lab({ pools: { node: { count: 5000, hosts } } })).hosts.at(-1)!.settings.size).toBe("s4999");
  });

  const bomb = Array.from({ length: 12 }, (_, n) => `  a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`).join("\n");
  it.each([
    ["hosts", stringify(lab({ pools: { a: { count: 6000 }, b: { count: 6000 } } })), `limit of ${limits.hosts} hosts`],
    ["nesting", `${head}vars: { a: ${"[".repeat(100_000)} }`, `more than ${limits.nesting} levels`],
    ["aliases", `${head}vars:\n  a0: &a0 [x]\n${bomb}\n`, `limit of ${limits.values} values`],
    ["values", `${head}vars: { a: [${"1,".repeat(limits.values)}] }`, `limit of ${limits.values} values`],
    ["a loop of aliases", `${head}vars: &loop { a: *loop }\n`, `more than ${limits.nesting} levels`],
    ["a loop of merges", `${head}vars: &loop { <<: *loop }\n`, `more than ${limits.nesting} levels`],
  ])("refuses a file past the limit on %s", (_, text, message) => {
    expect(faultsOf(text)).toEqual([expect.stringContaining(message)]);
  });
});

describe("any input", () => {
  const isClusterOrPlacedFault = (text: string) => {
    const { cluster, faults } = loadFile(text);
    expect(cluster !== undefined || faults.some(({ severity }) => severity === "error")).toBe(true);
    expect(faults.filter(({ line, column, message }) => !(line >= 1 && column >= 1 && message))).toEqual([]);
  };
  const scraps = fc.constantFrom(
    ...":,-[]{}#&*!|>'\"%@\n\t 0",
    ": ",
    "\n  ",
    "null",
    "<<: ",
    "-1",
    "[]",
    "{}",
    "removed",
    "\u2028",
  );

  it.each(exampleNames)("gives a cluster or placed faults for a damaged %s", (name) => {
    const damage = fc.array(fc.tuple(fc.nat(), fc.nat(12), fc.oneof(scraps, fc.string())), {
      minLength: 1,
      maxLength: 3,
    });
    const text = exampleText(name).replace(/ *#.*/g, "");
    const apply = (old: string, [at, cut, put]: [number, number, string]) =>
      old.slice(0, at % old.length) + put + old.slice((at % old.length) + cut);
    fc.assert(
      fc.property(damage, (edits) => isClusterOrPlacedFault(edits.reduce(apply, text))),
      { seed: 1, numRuns: 150 },
    );
  });

  it("gives a cluster or placed faults for any value under a known key", () => {
    const key = fc.constantFrom(
      "pools",
      "disks",
      "ssh",
      "steps",
      "roles",
      "hosts",
      "count",
      "retired",
      "firewall",
      "rules",
      "node",
      "1",
      "tags",
      "adopt",
    );
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 5 },
        fc.jsonValue({ maxDepth: 0 }),
        fc.nat(4),
        fc.array(tie("value"), { maxLength: 2 }),
        fc.dictionary(key, tie("value"), { maxKeys: 3 }),
      ),
    }));
    fc.assert(
      fc.property(fc.dictionary(key, value, { maxKeys: 3 }), (edit) =>
        isClusterOrPlacedFault(JSON.stringify(lab(edit))),
      ),
      { seed: 2, numRuns: 500 },
    );
  });
});
