import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { attempt, run, succeeded, type Started } from "../../../rig/process";
import { call } from "../../../rig/profiles/openshift4/http";
import { base64, writeInstallDirectory, writeSealingPair } from "../../../rig/profiles/openshift4/installer";
import { clientRequest, isApproved, servingRequest, submit } from "../../../rig/profiles/openshift4/requests";
import { waitFor } from "../../../rig/wait";
import { example } from "../../support/clusters";
import { applyEdit, hostsIn, summary, useRig, withEdit } from "../support/rig";
import {
  balancedTo,
  deadlines,
  domain,
  expectOrder,
  helper,
  machineNames,
  nodeNames,
  openShift,
  refusal,
} from "./support";

jest.mock("../../../constructs/vsphere", () => jest.requireActual("./plain-machines"));
jest.mock("../../../rig/platforms/vsphere", () => jest.requireActual("./plain-machines"));

const worker = `worker1.${domain}`;
const client = clientRequest(worker);
const serving = servingRequest(worker, "192.0.2.31");
const forged = {
  "wrong-requester": [{ ...client, requester: { user: "mallory", group: "system:nodes" } }, "its requester is mallory"],
  "wrong-signer": [{ ...client, signerName: "kubernetes.io/kube-apiserver-client" }, "its signer is"],
  "unknown-node": [clientRequest(`worker9.${domain}`), "it is not for a node that is due to join"],
  "extra-group": [{ ...client, subject: `/O=admins${client.subject}` }, "it is not for a node that is due to join"],
  "client-names": [{ ...client, names: [worker] }, "a client certificate has no use for"],
  "client-usage": [{ ...client, usages: [...client.usages, "server auth"] }, "its usages are"],
  "taken-name": [clientRequest(`master1.${domain}`), `master1.${domain} is already registered`],
  "other-node": [
    { ...serving, requester: { user: `system:node:worker2.${domain}`, group: "system:nodes" } },
    "its requester is system:node:worker2",
  ],
  "other-address": [{ ...serving, names: [worker, "192.0.2.21"] }, "it also claims IP Address:192.0.2.21"],
  "other-name": [{ ...serving, names: [worker, `api.${domain}`] }, "it also claims DNS:api."],
} as const;

describe("OpenShift 4, with real BIND, HAProxy, httpd and kube-apiserver", () => {
  const rig = useRig("oak", example("vsphere-openshift", deadlines));
  const ignitionUrl = `http://${helper}:8080/bootstrap.ign`;
  const installed = (name: string) => join(openShift(rig()).installDirectory, name);
  const masters = ["master1", "master2", "master3"];
  let first: Started;
  let log: string;

  describe("while it bootstraps", () => {
    beforeAll(async () => {
      const { stalled, events } = openShift(rig());
      stalled.add("bootstrap");
      await rig().terraform.run("plan", "-out=first-plan");
      first = await rig().terraform.start("apply", "first-plan");
      await waitFor("every node to boot", () => {
        if (first.child.exitCode !== null) throw new Error(first.output());
        return events.filter((event) => /worker\d booted|master\d registered/.test(event)).length === 5;
      });
    });

    it("offers bootstrap.ign to the bootstrap address alone, and nothing else", async () => {
      expect(await call(ignitionUrl, { localAddress: "192.0.2.20" })).toBe(
        readFileSync(installed("bootstrap.ign"), "utf8"),
      );
      for (const localAddress of ["192.0.2.21", "203.0.113.5"]) {
        await expect(call(ignitionUrl, { localAddress })).rejects.toThrow("answered 403");
      }
      await expect(call(`http://${helper}:8080/`, { localAddress: "192.0.2.20" })).rejects.toThrow("answered 403");
    });

    it("opens 22623 to members, and the API to members and listed clients", async () => {
      const reaches = (port: number, path: string, localAddress: string) =>
        call(`https://${helper}:${port}${path}`, {
          localAddress,
          servername: `api-int.${domain}`,
          ca: openShift(rig()).authority.root.cert,
        }).then(Boolean, () => false);
      const sources = ["192.0.2.31", "203.0.113.5", "192.0.2.99"];
      expect(await Promise.all(sources.map((from) => reaches(22623, "/config/worker", from)))).toEqual([
        true,
        false,
        false,
      ]);
      expect(await Promise.all(sources.map((from) => reaches(6443, "/readyz", from)))).toEqual([true, true, false]);
      expect(await balancedTo(rig(), "api")).toEqual([...masters, "bootstrap"]);
    });
  });

  it("installs in order, from DNS to operators", async () => {
    const { world, stalled, events } = openShift(rig());
    for (const [name, [request]] of Object.entries(forged)) await submit(world, name, request);
    stalled.clear();
    log = succeeded(await first.result, "terraform apply").output;
    expectOrder(
      log,
      "dns_ptr_record.worker_2_ptr: Creation complete",
      "Configuration file is valid",
      "bootstrap.ign is on offer",
      "Finished waiting for the DNS records",
      ".master_1: Creating",
      "Finished waiting for the control plane to boot",
      "Finished waiting for bootstrapping to end",
      "The bootstrap node is out of HAProxy",
      "Finished waiting for the API",
      "Approved csr-worker1",
      "Finished waiting for the nodes to join",
      "Finished waiting for the Sealed Secrets controller",
      "Finished waiting for the cluster's operators",
    );
    expectOrder(events.join("\n"), "master3 booted", "worker1 powered on", "worker1 is ready");
    expect(events.filter((event) => event.includes("before its DNS"))).toEqual([]);
    expect(await nodeNames(rig())).toEqual([...masters, "worker1", "worker2"]);
  });

  it.each(Object.entries(forged))("leaves the request %s pending, and says why", async (name, [, reason]) => {
    expect(await isApproved(openShift(rig()).world, name)).toBe(false);
    expect(log).toContain(`Left ${name} pending: ${reason}`);
  });

  it("makes the DNS records, and sends ingress to the compute nodes", async () => {
    const records = await openShift(rig()).bind.records();
    expect(records).toHaveLength(2 * 6 + 4);
    expect(records).toEqual(
      expect.arrayContaining([
        ...["api", "api-int", "*.apps"].map((name) => `${name}.${domain}. A ${helper}`),
        `10.2.0.192.in-addr.arpa. PTR api.${domain}.`,
        `${worker}. A 192.0.2.31`,
        `31.2.0.192.in-addr.arpa. PTR ${worker}.`,
      ]),
    );
    const answer = () => call(`http://${helper}/`, { localAddress: "203.0.113.5" }).catch(() => "");
    await waitFor("a compute node to answer", async () => (await answer()).startsWith("worker"), 60);
  });

  it("sets up firewalld and SELinux, and keeps the HAProxy configuration that it found", async () => {
    expectOrder(
      await rig().hosts.exec(helper, "cat /var/log/commands"),
      "dnf install -y",
      "systemctl enable --now firewalld",
      "setsebool -P haproxy_connect_any on",
      "firewall-cmd --check-config",
      "firewall-cmd --reload",
      "semanage port -a -t http_port_t -p tcp 8080",
    );
    expect(await rig().hosts.exec(helper, "cat /etc/haproxy/haproxy.cfg.before-muster")).toContain("helper's owner");
  });

  it("withdraws the bootstrap node and its file, and names the next step", async () => {
    expect(await balancedTo(rig(), "api")).toEqual(masters);
    expect(await balancedTo(rig(), "machine-config")).toEqual(masters);
    await expect(call(ignitionUrl, { localAddress: "192.0.2.20" })).rejects.toThrow("ECONNREFUSED");
    expect((await rig().terraform.outputs()).next_step).toContain('"bootstrap: done"');
  });

  it("leaves no secret on the helper, or in the JSON, plan, state or log", async () => {
    expect(await rig().hosts.exec(helper, "find /var/www/muster -type f; find /home /run -name 'private.*'")).toBe("");
    const { kubernetes, bind } = openShift(rig());
    const read = (path: string) => readFileSync(path, "utf8");
    const unzip = "import sys, zipfile; z = zipfile.ZipFile(sys.argv[1]); print([z.read(n) for n in z.namelist()])";
    const places = [
      read(join(rig().terraform.directory, "cdk.tf.json")),
      read(join(rig().directory, "state", "oak.tfstate")),
      await run("python3", ["-c", unzip, join(rig().terraform.directory, "first-plan")]),
      log,
    ];
    const bootstrapKey = JSON.parse(read(installed("bootstrap.ign"))).storage.files[2].contents.source.slice(-60);
    const secrets = [
      bind.secret,
      base64(kubernetes.admin.key),
      read(installed("sealing.key")).split("\n")[2]!,
      bootstrapKey,
    ];
    expect(places.map((text) => secrets.filter((secret) => text.includes(secret)))).toEqual([[], [], [], []]);
  });

  it("plans nothing the second time", async () => {
    expect(summary(await rig().plan())).toEqual([]);
  });

  it("adds a sealing key beside the old one, and restarts the controller", async () => {
    const { kubernetes } = openShift(rig());
    const keys = async () => {
      const secrets = await kubernetes.list(
        "/api/v1/namespaces/sealed-secrets/secrets?labelSelector=sealedsecrets.bitnami.com/sealed-secrets-key=active",
      );
      return secrets.map(({ data }) => Buffer.from(data["tls.key"], "base64").toString()).sort();
    };
    const old = readFileSync(installed("sealing.key"), "utf8");
    expect(await keys()).toEqual([old]);
    await writeSealingPair(installed("sealing.crt"), installed("sealing.key"));
    await rig().apply();
    expect(await keys()).toEqual([old, readFileSync(installed("sealing.key"), "utf8")].sort());
    const [deployment] = await kubernetes.list("/apis/apps/v1/deployments");
    expect(deployment.metadata.generation).toBe(2);
  });

  it("adds a compute node although bootstrap.ign has expired, without bringing the bootstrap node back", async () => {
    const { world, installDirectory, bind } = openShift(rig());
    await writeInstallDirectory(world, installDirectory, 0);
    // An old node in maintenance must not hold the new one up.
    const status = { conditions: [{ type: "Ready", status: "Unknown" }] };
    await world.kubernetes.send("PATCH", `/api/v1/nodes/worker2.${domain}/status`, { status });

    expect(hostsIn(await applyEdit(rig(), ({ pools }) => (pools.worker.count = 3)))).toEqual(["worker_3"]);
    expect(await nodeNames(rig())).toContain("worker3");
    expect(await bind.resolver.resolve4(`worker3.${domain}`)).toEqual(["192.0.2.33"]);
    expect(await balancedTo(rig(), "https")).toContain("worker3");
    expect(await balancedTo(rig(), "api")).toEqual(masters);
    expect((await attempt("curl", ["-s", "--interface", "192.0.2.20", ignitionUrl])).exitCode).toBe(7);
  });

  it("deletes the bootstrap machine and its records with one line, and refuses to make them again", async () => {
    const { bind } = openShift(rig());
    const plan = await applyEdit(rig(), ({ openshift4 }) => (openshift4.bootstrap = "done"));
    expect(hostsIn(plan)).toEqual(["bootstrap_1"]);
    expect(await rig().terraform.outputs()).not.toHaveProperty("next_step");

    const output = await withEdit(
      rig(),
      ({ openshift4 }) => delete openshift4.bootstrap,
      () => refusal(rig()),
    );
    expect(output).toContain('already has a control plane, so it gets no bootstrap node. Set "bootstrap: done"');
    expect(await machineNames(rig())).toEqual([...masters, "worker1", "worker2", "worker3"]);
    expect((await bind.records()).filter((record) => record.includes("bootstrap"))).toEqual([]);
    await rig().apply();
  });

  it("retires one compute node and rebuilds another, and leaves a node that is not Muster's", async () => {
    const { kubernetes, bind } = openShift(rig());
    await kubernetes.put("/api/v1/nodes", { metadata: { name: "from-a-machine-set" } });
    const uid = async () => (await kubernetes.find(`/api/v1/nodes/worker3.${domain}`)).metadata.uid;
    const before = await uid();
    const plan = await applyEdit(rig(), ({ pools }) => {
      Object.assign(pools.worker, { count: 2, retired: [2], hosts: { 3: { generation: 1 } } });
    });
    expect(hostsIn(plan)).toEqual(["worker_2", "worker_3"]);
    expect(await nodeNames(rig())).toEqual(["from-a-machine-set", ...masters, "worker1", "worker3"]);
    expect(await uid()).not.toBe(before);
    expect(await balancedTo(rig(), "http")).toEqual(["worker1", "worker3", ...masters]);
    expect((await bind.records()).filter((record) => record.includes("worker2"))).toEqual([]);
  });

  it("refuses another domain, which would replace the control plane", async () => {
    const move = (file: any) => {
      file.domain = `new.${domain}`;
      file.openshift4.dns.zone = domain;
    };
    expect(await withEdit(rig(), move, () => refusal(rig(), "plan"))).toContain("Instance cannot be destroyed");
  });

  it("needs worker.ign for a new node only", async () => {
    renameSync(installed("worker.ign"), installed("elsewhere"));
    expect(summary(await rig().plan())).toEqual([]);
    const output = await withEdit(
      rig(),
      ({ pools }) => (pools.worker.count = 3),
      () => refusal(rig(), "plan"),
    );
    expect(output).toContain("worker4 cannot boot: no readable worker.ign");
  });

  it("destroys its machines and records", async () => {
    await rig().destroy();
    expect(await machineNames(rig())).toEqual([]);
    expect(await openShift(rig()).bind.records()).toEqual([]);
  });
});
