import { PrivateKey } from "@cdktf/provider-tls/lib/private-key";
import { Construct } from "constructs";
import { cloudConfig } from "../model/cloud-config";
import type { Cluster, Host } from "../model/cluster";
import type { Layer } from "../model/layers";
import { template } from "../model/templates";
import { addressOf, once, pin } from "./elements";
import { loginRecord } from "./login-record";
import type { FirstBoot, HostKey, WorkloadBuild } from "./machine";
import { quoted, slot } from "./text";

export interface FirstBootsProps {
  readonly cluster: Cluster;
  /** A bare expression for the list of public keys. */
  readonly publicKeys: string;
  readonly workload: WorkloadBuild | undefined;
  generationMarker(host: Host): string;
}

const bashrcScript = "/run/muster-bashrc.sh";
const afterUsersBeforeSsh = [
  "After=cloud-init.service",
  "After=cloud-init-network.service",
  "Before=ssh.service",
  "Before=sshd.service",
];

/** cloud-init has no hook between making the login and starting sshd, so systemd runs the script there. */
function quietBashrc(user: string): Layer {
  const order = afterUsersBeforeSsh.map((property) => `-p ${property}`).join(" ");
  const run = `sh -c '! test -e ${bashrcScript} || sh ${bashrcScript}'`;
  const functions = template("readiness/bashrc.sh").replace(/^#.*\n/gm, "");
  return {
    write_files: [{ path: bashrcScript, content: `${functions}quiet_bashrc ${user}\n` }],
    bootcmd: [`systemd-run --quiet --no-block -p Type=oneshot ${order} ${run} || true`],
  };
}

/** What each machine is given when it is made. That includes its SSH host key, so the first login can be verified. */
export class FirstBoots extends Construct {
  private readonly keyOwners = new Map<string, Host>();

  private readonly hostKey = once((id): HostKey => {
    const host = this.keyOwners.get(id) as Host;
    const lifecycle = this.isInSet(host) ? undefined : { replaceTriggeredBy: [this.props.generationMarker(host)] };
    // Terraform asks a host for this kind of key first, and does not try another.
    const key = addressOf(pin(new PrivateKey(this, id, { algorithm: "ECDSA", ecdsaCurve: "P256", lifecycle })));
    return { privateKey: `${key}.private_key_pem`, publicKey: `trimspace(${key}.public_key_openssh)` };
  });

  constructor(
    scope: Construct,
    id: string,
    private readonly props: FirstBootsProps,
  ) {
    super(scope, id);
  }

  of(host: Host): FirstBoot {
    const { cluster, publicKeys, workload } = this.props;
    const { ssh } = host.settings;
    const hostKey = ssh.makeHostKey ? this.hostKeyOf(host) : undefined;
    const record = loginRecord(host, hostKey);
    const workloadsOwn = workload?.firstBoot(host, hostKey);
    if (workloadsOwn) return { ...workloadsOwn, loginRecord: record };

    const keys = hostKey && {
      // The slot stands in a double-quoted YAML text.
      ecdsa_private: slot(`replace(${hostKey.privateKey}, "\\n", "\\\\n")`),
      ecdsa_public: slot(hostKey.publicKey),
    };
    const own = { ...quietBashrc(ssh.user), ssh_keys: keys };
    // The mark tells readiness that it may remove the key, even if it was dropped before the first login.
    const loginKeys = (ssh.publicKeys ?? [slot(`${publicKeys}[0]`)]).map((key) => `${key.trim()} (muster)`);
    const text = cloudConfig(cluster, host, loginKeys, own);
    return { format: "cloud-init", expression: quoted(`${text}# ${record}\n`), loginRecord: record };
  }

  private isInSet(host: Host): boolean {
    return this.props.cluster.platform.isSet?.(host.pool) ?? false;
  }

  /** A set's members share their first-boot data, and so their key. */
  private hostKeyOf(host: Host): HostKey {
    const id = `${this.isInSet(host) ? `pool_${host.pool.name}` : host.id}_host_key`;
    this.keyOwners.set(id, host);
    return this.hostKey(id);
  }
}
