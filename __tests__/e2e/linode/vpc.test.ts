import { applyEdit, describeOn, expectCleanDestroy, machineIds, summary, useRig } from "../support/rig";
import { history, list } from "./api";
import { base } from "./base";

describeOn("linode", "a cluster in a VPC", () => {
  const linode = { ...base.linode, vpcRange: "10.8.0.0/24" };
  const rig = useRig("lab", { ...base, linode, profile: "ansible", pools: { node: { count: 2 } } });

  it("boots a host behind its firewall, though another host's create fails", async () => {
    rig().faults.machineQuota = 1;
    expect((await rig().terraform.attempt("apply")).output).toMatch(/lab-node-\d: ready[^]*Account Limit reached/);
    expect(await history(rig(), (await machineIds(rig()))[0]!)).toEqual(["firewall_device_add", "linode_boot"]);
  });

  it("adds the other host without touching the firewall, which admits the VPC", async () => {
    rig().faults.machineQuota = undefined;
    expect(summary(await applyEdit(rig(), () => undefined))).not.toContain("update linode_firewall.pool_node");
    const [{ rules }] = await list(rig(), "networking/firewalls");
    expect(new Set(rules.inbound.flatMap(({ addresses }: any) => addresses.ipv4))).toEqual(
      new Set([linode.vpcRange, ...rig().file.read().ssh.allowFrom]),
    );
    expect(rig().emitted.read("hosts")).toMatch(/^10\.8\.0\.[23] lab-node-1\n10\.8\.0\.[23] lab-node-2\n$/);
    expect(await rig().plan()).toEqual([]);
  });

  it("retags a host, and moves all to another range", async () => {
    await applyEdit(rig(), (file) => (file.tags = { team: "data" }));
    await applyEdit(rig(), (file) => (file.linode.vpcRange = "10.9.0.0/24"));
    expect((await rig().machine("node_1")).addresses).toContainEqual(expect.stringMatching(/^10\.9\.0\./));
  });

  it("leaves nothing behind", () => expectCleanDestroy(rig()));
});
