import { parse } from "yaml";
import { filesOf, lab } from "../support/clusters";

it("groups hosts by pool and by role, with the user's variables winning", () => {
  const pools = { "web-a": { count: 2, roles: { lead: 1 }, vars: { ansible_user: "ann" } } };
  const { all } = parse(filesOf(lab({ pools }))["inventory.yaml"]!);
  expect(all.children).toEqual({
    web_a: { hosts: { "lab-web-a-1": {}, "lab-web-a-2": {} } },
    lead: { hosts: { "lab-web-a-1": {} } },
  });
  expect(all.hosts["lab-web-a-2"]).toMatchObject({ ansible_host: "203.0.113.2", ansible_user: "ann" });
});

it("checks host keys, under an alias that follows the machine, and forwards no agent", () => {
  const config = filesOf(lab()).ssh_config;
  for (const line of ["StrictHostKeyChecking accept-new", "HostKeyAlias lab-node-1-f1", "ForwardAgent no"])
    expect(config).toContain(line);
});

it("jumps through the bastion to every host but the bastion", () => {
  const pools = { gate: { openstack: { floatingIpPool: "public" } }, node: {} };
  const [, gate, node] = filesOf(lab({ ssh: { bastion: { pool: "gate" } }, pools })).ssh_config!.split("\n\n");
  expect(gate).not.toContain("ProxyCommand");
  expect(node).toMatch(/ProxyCommand ssh .*HostKeyAlias=lab-gate-1-f1/);
});

it("writes /etc/hosts lines with the private address", () => {
  expect(filesOf(lab({ domain: "example.net" })).hosts).toBe("10.0.0.1 lab-node-1.example.net lab-node-1\n");
});
