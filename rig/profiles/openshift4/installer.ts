// Writes what openshift-install would: files of the same shape, for the stand-in cluster.
import { randomBytes } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { run } from "../../process";
import type { World } from "./world";

export function base64(text: string): string {
  return Buffer.from(text).toString("base64");
}

function dataUrl(text: string): string {
  return `data:text/plain;charset=utf-8;base64,${base64(text)}`;
}

/** An Ignition config that lets the rig's key in. */
export function systemConfig(publicKey: string, files: Readonly<Record<string, string>> = {}): string {
  return JSON.stringify({
    ignition: { version: "3.2.0" },
    passwd: { users: [{ name: "core", sshAuthorizedKeys: [publicKey] }] },
    storage: { files: Object.entries(files).map(([path, text]) => ({ path, contents: { source: dataUrl(text) } })) },
  });
}

function kubeconfig({ domain, authority, kubernetes }: World): string {
  const cluster = { server: `https://api.${domain}:6443`, "certificate-authority-data": base64(authority.root.cert) };
  const user = {
    "client-certificate-data": base64(kubernetes.admin.cert),
    "client-key-data": base64(kubernetes.admin.key),
  };
  return stringify({
    clusters: [{ name: "cluster", cluster }],
    contexts: [{ name: "admin", context: { cluster: "cluster", user: "admin" } }],
    "current-context": "admin",
    users: [{ name: "admin", user }],
  });
}

/** Every call gives other files. With 0 days, `bootstrap.ign` has expired. */
export async function writeInstallDirectory(world: World, directory: string, days = 1): Promise<void> {
  const { domain, authority, context } = world;
  const shortLived = await authority.issue("/CN=kubelet-signer", [], days);
  const pointer = (role: string): string =>
    JSON.stringify({
      ignition: {
        version: "3.2.0",
        config: { merge: [{ source: `https://api-int.${domain}:22623/config/${role}` }] },
        security: { tls: { certificateAuthorities: [{ source: dataUrl(authority.root.cert + shortLived.cert) }] } },
      },
    });
  const files = {
    "bootstrap.ign": systemConfig(context.publicKey, {
      "/opt/openshift/tls/root-ca.crt": authority.root.cert,
      "/opt/openshift/tls/kubelet-signer.crt": shortLived.cert,
      "/opt/openshift/tls/kubelet-signer.key": shortLived.key,
      // Brings the file to the usual size of some 300 kB.
      "/opt/openshift/manifests/filler": randomBytes(1000).toString("hex").repeat(110),
    }),
    "master.ign": pointer("master"),
    "worker.ign": pointer("worker"),
    "auth/kubeconfig": kubeconfig(world),
  };
  mkdirSync(join(directory, "auth"), { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(directory, name), text);
}

export async function writeSealingPair(certificateFile: string, keyFile: string): Promise<void> {
  const options = "req -x509 -newkey rsa:2048 -nodes -subj /CN=sealed-secret".split(" ");
  await run("openssl", [...options, "-out", certificateFile, "-keyout", keyFile]);
}
