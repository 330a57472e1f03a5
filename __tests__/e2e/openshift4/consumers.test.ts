import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { renderRecords } from "../../../profiles/openshift4/dns";
import { renderHaproxy } from "../../../profiles/openshift4/haproxy";
import { inlineConfig, pointerConfig } from "../../../profiles/openshift4/ignition";
import { attempt } from "../../../rig/process";
import { clusterOf, example } from "../../support/clusters";

async function judge(text: string, command: string, ...args: string[]) {
  const file = join(mkdtempSync(join(tmpdir(), "judged-")), "file");
  writeFileSync(file, text);
  const { exitCode, output } = await attempt(command, [...args, file]);
  return { exitCode, complaints: output.split("\n").filter((line) => /warning|alert|error|ignoring/i.test(line)) };
}

const accepted = { exitCode: 0, complaints: [] };

describe.each([
  ["the example", {}],
  ["a compact cluster", { pools: { worker: { count: 0 } } }],
  ["a running cluster of 200", { openshift4: { bootstrap: "done" }, pools: { worker: { count: 197 } } }],
])("what Muster writes for %s", (_, edit) => {
  const cluster = clusterOf(example("vsphere-openshift", edit));

  it("passes haproxy -c", async () => {
    expect(await judge(`${renderHaproxy(cluster)}\n`, "haproxy", "-c", "-f")).toEqual(accepted);
  });

  it("passes named-checkzone", async () => {
    // The root zone holds the forward and the reverse records alike.
    const zone = `. 60 SOA ns. root. 1 1 1 1 1\n. 60 NS ns.\nns. 60 A 192.0.2.2\n${renderRecords(cluster)}`;
    expect(await judge(zone, "named-checkzone", "-k", "fail", ".")).toEqual(accepted);
  });

  it("passes ignition-validate", async () => {
    const node = { host: cluster.hosts[0]!, hostKeyBase64: btoa("a key") };
    const merged = Buffer.from('{"ignition":{"version":"3.2.0"},"é":"???>>>"}').toString("base64");
    expect(await judge(inlineConfig(node, merged), "ignition-validate")).toEqual(accepted);
    expect(await judge(pointerConfig(cluster, node, "a".repeat(128)), "ignition-validate")).toEqual(accepted);
  });
});
