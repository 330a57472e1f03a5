import { onlyDocumentationRanges } from "../../model/reach";
import { base as aws } from "../e2e/aws/base";
import { base as azure } from "../e2e/azure/base";
import { clusterOf, faultsOf, lab } from "../support/clusters";
import { publicKeyLines } from "../support/keys";

describe("a bastion", () => {
  const ssh = { user: "rocky", allowFrom: ["198.18.4.0/24"], bastion: { pool: "gate" } };
  const behind = (gate: object) => ({ profile: "ansible", ssh, pools: { gate, node: {} } });

  it.each([
    ["OpenStack", lab(behind({}))],
    ["EC2", { ...aws, ...behind({ aws: { publicIp: false } }) }],
    ["Azure", { ...azure, ...behind({ azure: { publicAddress: false } }) }],
  ])("that nothing can reach is refused on %s", (_, file) => {
    expect(faultsOf(file)).toContainEqual(expect.stringMatching(/\d ssh.bastion.pool: nothing can reach the bastion/));
  });

  it.each([
    ["a public address", lab(behind({ openstack: { floatingIpPool: "public" } }))],
    ["a private range that may reach it", lab(behind({}), { ssh: { allowFrom: ["10.8.0.0/16"] } })],
    ["a route that the file vouches for", lab(behind({ ssh: { address: "private" } }))],
  ])("passes with %s", (_, file) => expect(faultsOf(file)).toEqual([]));

  it("that exists already needs its host key, unless nothing logs in", () => {
    const ssh = { bastion: { host: "jump.example.net" } };
    expect(faultsOf(lab({ ssh }))).toEqual([expect.stringContaining("ssh.bastion.hostKey: is missing")]);
    expect(faultsOf(lab({ ssh, readiness: false }))).toEqual([]);
  });

  it("that exists already must be admitted by ssh.allowFrom", () => {
    const through = (range: string) =>
      lab({ ssh: { allowFrom: [range], bastion: { host: "10.0.0.5", hostKey: publicKeyLines.ecdsa } } });
    expect(faultsOf(through("198.18.4.0/24"))).toEqual([expect.stringContaining("Add 10.0.0.5/32")]);
    expect(faultsOf(through("10.0.0.0/24"))).toEqual([]);
  });
});

it.each([
  [{}, true],
  [{ ssh: { allowFrom: ["192.0.2.7/32", "198.51.100.0/24"] } }, true],
  [{ ssh: { allowFrom: ["203.0.113.0/24", "198.18.4.0/24"] } }, false],
  [{ firewall: { rules: [{ ports: [22], from: ["198.18.4.0/24"] }] } }, false],
  [{ openstack: { securityGroups: ["ssh"] } }, false],
  [{ readiness: false }, false],
])("tells whether only documentation ranges could log in, with %j", (edit, expected) => {
  expect(onlyDocumentationRanges(clusterOf(lab(edit)))).toBe(expected);
});
