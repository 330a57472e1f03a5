import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { writeInstallDirectory } from "../../../rig/profiles/openshift4/installer";
import { example } from "../../support/clusters";
import { summary, useRig, withEdit } from "../support/rig";
import { balancedTo, domain, helper, machineNames, nodeNames, openShift, refusal } from "./support";

jest.mock("../../../constructs/vsphere", () => jest.requireActual("./plain-machines"));
jest.mock("../../../rig/platforms/vsphere", () => jest.requireActual("./plain-machines"));

// Each deploy takes up where the one before it failed, and gets one step further.
describe("a compact OpenShift 4 cluster whose files come from variables", () => {
  const openshift4 = { helper: { user: "root", internalAddress: "192.0.2.11", httpPort: 8081 } };
  const rig = useRig("oak", example("vsphere-openshift", { openshift4, pools: { worker: { count: 0 } } }));
  const masters = ["master1", "master2", "master3"];

  async function giveVariables(days: number) {
    const { world, installDirectory } = openShift(rig());
    await writeInstallDirectory(world, installDirectory, days);
    const read = (name: string) => readFileSync(join(installDirectory, name), "utf8");
    Object.assign(rig().env, {
      TF_VAR_openshift_bootstrap_ignition: gzipSync(read("bootstrap.ign")).toString("base64"),
      TF_VAR_openshift_bootstrap_sha512: createHash("sha512").update(read("bootstrap.ign")).digest("hex"),
      TF_VAR_openshift_master_ignition: read("master.ign"),
      TF_VAR_openshift_worker_ignition: read("worker.ign"),
      TF_VAR_openshift_kubeconfig: read("auth/kubeconfig"),
      TF_VAR_sealed_secrets_certificate: read("sealing.crt"),
      TF_VAR_sealed_secrets_key: read("sealing.key"),
    });
  }

  async function refusalWith(variable: string, change: (value: string) => string) {
    const value = rig().env[variable]!;
    rig().env[variable] = change(value);
    return refusal(rig()).finally(() => (rig().env[variable] = value));
  }

  function refusalWithin(timeouts: object) {
    return withEdit(
      rig(),
      (file) => (file.openshift4.timeouts = timeouts),
      () => refusal(rig()),
    );
  }

  beforeAll(async () => {
    await giveVariables(0);
    rig().edit(({ openshift4 }) => {
      delete openshift4.installDirectory;
      openshift4.sealedSecrets = { install: true, namespace: "keys" };
    });
    for (const stage of ["bootstrap", "kubelet", "controller", "operators"] as const)
      openShift(rig()).stalled.add(stage);
  });

  it("sends nothing to a helper with another host key", async () => {
    const output = await withEdit(
      rig(),
      (file) => {
        file.openshift4.helper.hostKey = rig().key.publicKey;
        file.ssh = { timeoutSeconds: 5 };
      },
      () => refusal(rig()),
    );
    expect(output).toContain("key mismatch");
  });

  it('refuses "bootstrap: done" for a new cluster', async () => {
    const output = await withEdit(
      rig(),
      ({ openshift4 }) => (openshift4.bootstrap = "done"),
      () => refusal(rig()),
    );
    expect(output).toContain("no control plane answers on port 6443");
    expect(await openShift(rig()).bind.records()).toEqual([]);
  });

  it("leaves the helper's own PTR record alone", async () => {
    const { bind } = openShift(rig());
    await bind.update("add 10.2.0.192.in-addr.arpa. 60 PTR lb.example.com.");
    expect(await refusal(rig())).toContain(`${helper} already points to lb.example.com.`);
    expect(await bind.records()).toEqual(["10.2.0.192.in-addr.arpa. PTR lb.example.com."]);
    await bind.update("delete 10.2.0.192.in-addr.arpa. PTR");
  });

  it("refuses an expired bootstrap.ign", async () => {
    expect(await refusal(rig())).toContain("bootstrap.ign has expired");
    expect(await openShift(rig()).bind.records()).toContain(`11.2.0.192.in-addr.arpa. PTR api-int.${domain}.`);
    await giveVariables(1);
  });

  it("refuses a wrong hash, and another cluster's kubeconfig, before any machine exists", async () => {
    expect(await refusalWith("TF_VAR_openshift_bootstrap_sha512", () => "0".repeat(128))).toContain(
      "does not have the hash",
    );
    expect(await refusalWith("TF_VAR_openshift_kubeconfig", (text) => text.replace("api.oak", "api.elm"))).toContain(
      "the kubeconfig is for https://api.elm.example.com:6443",
    );
    expect(await machineNames(rig())).toEqual([]);
    expect(await rig().hosts.exec(helper, "find /root /run -name 'private.*'")).toBe("");
  });

  it("names the records that another DNS system lacks, and boots nothing", async () => {
    const { bind } = openShift(rig());
    // Muster's records go first, while it still has the key to delete them.
    const records = (await rig().terraform.run("state", "list")).stdout.match(/^dns_\S+/gm)!;
    await rig().terraform.run("destroy", ...records.map((address) => `-target=${address}`));
    rig().edit(({ openshift4 }) => delete openshift4.dns);

    const output = await refusalWithin({ dnsSeconds: 1 });
    expect(output).toContain("gave up waiting for the DNS records after 1 s");
    expect(output).toContain(`master2.${domain}. A should be 192.0.2.22, but 192.0.2.2 answers: nothing`);
    expect(await machineNames(rig())).toEqual([]);
    for (const record of rig().emitted.read("dns-records.zone").trim().split("\n")) await bind.update(`add ${record}`);
  });

  it("names a node that does not boot", async () => {
    rig().faults.neverBoots = /master2/;
    const output = await refusalWithin({ bootSeconds: 2 });
    expect(output).toContain("gave up waiting for the control plane to boot after 2 s");
    expect(output).toContain(`master2.${domain} (192.0.2.22) does not answer on port 22`);
    delete rig().faults.neverBoots;
  });

  it("does not trust an API that another authority vouches for", async () => {
    const stranger = Buffer.from(openShift(rig()).context.certificate.cert).toString("base64");
    rig().edit(({ openshift4 }) => (openshift4.timeouts = { bootstrapSeconds: 1 }));
    const output = await refusalWith("TF_VAR_openshift_kubeconfig", (text) =>
      text.replace(/(authority-data:) \S+/, `$1 ${stranger}`),
    );
    expect(output).toMatch(/curl: \((?:60|35)\) .*certificate/);
    rig().edit(({ openshift4 }) => delete openshift4.timeouts);
  });

  it("keeps the bootstrap node in HAProxy while bootstrapping has not ended", async () => {
    expect(await refusalWithin({ bootstrapSeconds: 2 })).toContain(
      "gave up waiting for bootstrapping to end after 2 s. Not ready: the ConfigMap kube-system/bootstrap says progressing",
    );
    expect(await balancedTo(rig(), "api")).toContain("bootstrap");
    expect(await rig().terraform.outputs()).not.toHaveProperty("next_step");
    openShift(rig()).stalled.delete("bootstrap");
  });

  it("names the nodes that are not Ready", async () => {
    const output = await refusalWithin({ nodesSeconds: 2 });
    expect(output).toMatch(/gave up waiting for the nodes to join after 2 s.*master3\S+ is not Ready: no CNI plugin/);
    openShift(rig()).stalled.delete("kubelet");
  });

  it("says that the API does not answer", async () => {
    const { stalled } = openShift(rig());
    stalled.add("api");
    expect(await refusalWithin({ apiSeconds: 2 })).toContain(
      "gave up waiting for the API after 2 s. Not ready: /readyz: curl",
    );
    stalled.delete("api");
  });

  it("refuses a sealing key that is not the certificate's", async () => {
    expect(await refusalWith("TF_VAR_sealed_secrets_key", () => openShift(rig()).kubernetes.admin.key)).toContain(
      "the Sealed Secrets key is not the unencrypted RSA key of its certificate",
    );
  });

  it("names a controller that does not start, in the user's namespace", async () => {
    expect(await refusalWithin({ sealedSecretsSeconds: 2 })).toContain(
      "after 2 s. Not ready: the Deployment keys/sealed-secrets-controller has not rolled out",
    );
    openShift(rig()).stalled.delete("controller");
  });

  it("names the operators that are not ready, and no other", async () => {
    const output = await refusalWithin({ operatorsSeconds: 2 });
    expect(output).toContain(
      "after 2 s. Not ready: ClusterVersion version is Progressing: working towards 4.20 operator ingress is not Available: no router",
    );
    expect(output).not.toContain("operator etcd");
    openShift(rig()).stalled.delete("operators");
  });

  it("finishes, with ingress on the control plane", async () => {
    await rig().apply();
    expect(await nodeNames(rig())).toEqual(masters);
    expect(await balancedTo(rig(), "https")).toEqual(masters);
    expect(summary(await rig().plan())).toEqual([]);
  });
});
