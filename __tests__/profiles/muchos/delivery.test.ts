import fc from "fast-check";
import { deliver } from "../../../profiles/muchos/delivery";

const emitted = {
  "inventory.yaml": "all: {}\n",
  "conf/hosts/lake": "gate 10.1.0.4\n",
  "conf/muchos.props": "[general]\nproxy_hostname = gate\nhdfs_ha = False\n\n[nodes]\ngate = client\nwk-0 = worker\n",
};
const nodes = "gate = client\nwk-0 = worker\n";

function deliverTo(props: string | undefined) {
  const read = () => (props === undefined ? undefined : Buffer.from(props, "latin1"));
  return deliver(emitted, { pathOf: (path) => `muchos/${path}`, read });
}

const edited = (props: string) => (deliverTo(props).files["conf/muchos.props"] as Buffer).toString("latin1");

it.each([
  [
    "keeps comments, spacing and the sections after [nodes]",
    "[general]\n# proxy_hostname = no\nproxy_hostname:old  \n[nodes]\n# mine\na = worker\n\nb = worker\n# next\n[x]\nproxy_hostname = y\n",
    `[general]\n# proxy_hostname = no\nproxy_hostname:gate  \n[nodes]\n# mine\n${nodes}\n# next\n[x]\nproxy_hostname = y\n`,
  ],
  [
    "mends the key's case",
    "[general]\nPROXY_HOSTNAME=a\n[nodes]\n",
    `[general]\nproxy_hostname=gate\n[nodes]\n${nodes}`,
  ],
  ["adds what is missing", "[general]\na = b", `[general]\nproxy_hostname = gate\na = b\n[nodes]\n${nodes}`],
  [
    "keeps a byte order mark, Windows line ends and bytes that are not UTF-8",
    "\xef\xbb\xbf[general]\r\nproxy_hostname = \r\npassword = \xe9\xff\x85\r\n[nodes]\r\n",
    `\xef\xbb\xbf[general]\r\nproxy_hostname = gate\r\npassword = \xe9\xff\x85\r\n[nodes]\r\n${nodes.replaceAll("\n", "\r\n")}`,
  ],
  [
    "takes an indented line for part of the value above it",
    "[general]\nnote = a\n  [nodes]\n  proxy_hostname = b\nproxy_hostname = c\n  d\n[nodes]\nold = worker,\n  client\n",
    `[general]\nnote = a\n  [nodes]\n  proxy_hostname = b\nproxy_hostname = gate\n[nodes]\n${nodes}`,
  ],
  [
    "never turns an indented entry into part of a new value",
    "[general]\n  password = x\n[nodes]\n",
    `[general]\n  proxy_hostname = gate\n  password = x\n[nodes]\n${nodes}`,
  ],
])("%s", (_, before, after) => expect(edited(before)).toBe(after));

it("keeps any other setting byte for byte, and changes nothing the second time", () => {
  const value = fc.string({ unit: fc.integer({ min: 1, max: 255 }).map((code) => String.fromCharCode(code)) });
  const property = fc.property(
    value.filter((text) => !/[\r\n]/.test(text)),
    (text) => {
      const around = (proxy: string, list: string) =>
        `[general]\npassword = ${text}\nproxy_hostname = ${proxy}\n[nodes]\n${list}[z]\nk=${text}`;
      expect(edited(around("old", "old = worker\n"))).toBe(around("gate", nodes));
      expect(edited(around("gate", nodes))).toBe(around("gate", nodes));
    },
  );
  fc.assert(property, { seed: 4 });
});

it("delivers only what Muchos reads", () => {
  expect(Object.keys(deliverTo("[general]\n").files)).toEqual(["conf/hosts/lake", "conf/muchos.props"]);
});

it("points out a setting that contradicts the cluster, and leaves it", () => {
  expect(deliverTo("[general]\nhdfs_ha = yes\n").warnings).toEqual([
    'muchos/conf/muchos.props: to match the cluster, write "hdfs_ha = False" under [general].',
  ]);
  expect(edited("[general]\nhdfs_ha = yes\n")).toContain("hdfs_ha = yes");
  expect(deliverTo("[general]\nhdfs_ha = no\n").warnings).toEqual([]);
});

it.each([
  [undefined, "muchos/conf/muchos.props does not exist"],
  ["[ec2]\n", "has no [general] section"],
  ["[general]\n[nodes]\n[nodes]\n", "muchos.props:3 repeats the section [nodes]"],
  ["[general]\nhunter2\n", /^muchos\/conf\/muchos.props:2 is neither a \[section] nor "key = value"\. [^2]*$/],
  ["[\0g\0", "Save it as UTF-8"],
])("refuses %j", (props, message) => expect(() => deliverTo(props)).toThrow(message));
