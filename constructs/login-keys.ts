// The keys that may log in, and what a plan can tell about the one that the deploy itself will use.
import { Construct } from "constructs";
import type { Cluster } from "../model/cluster";
import { withoutComment } from "../model/public-key";
import { onlyDocumentationRanges } from "../model/reach";
import { addressOf, local, pin } from "./elements";
import { TerraformData } from "./terraform-data";
import { interpolate, literal, quoted } from "./text";

const publicKeyPattern = String.raw`((?:ssh|ecdsa|sk)-\S+) +(AAAA(?:[A-Za-z0-9+/=]{4}){16,})(?:\s|$)`;
/** The second half matches the header of OpenSSH's own format when it names no cipher. */
const usableKeyPattern = "BEGIN (?:RSA |EC )?PRIVATE KEY-----\\s+M|b3BlbnNzaC1rZXktdjEAAAAABG5vbmU";

function variableOrFile({ settings }: Cluster, variable: string, file: string): string {
  if (settings.backend.type === "cloud") return `var.${variable}`;
  return `(var.${variable} != "" ? var.${variable} : try(file(pathexpand(${quoted(file)})), ""))`;
}

/** A bare expression, empty where there is no key. */
export function privateKeyOf(cluster: Cluster): string {
  return variableOrFile(cluster, "ssh_private_key", cluster.settings.ssh.privateKeyFile);
}

/** A bare expression for the key in a text, without its comment. It is empty if there is none. */
function keyIn(text: string): string {
  return `try(join(" ", regex(${JSON.stringify(publicKeyPattern)}, ${text})), "")`;
}

function required(expression: string, message: string): object {
  return { condition: interpolate(expression), error_message: literal(message) };
}

export class LoginKeys extends Construct {
  /** A bare expression for the list of public keys, each without its comment. Reading it waits for the checks. */
  readonly publicKeys: string;

  constructor(
    scope: Construct,
    id: string,
    private readonly cluster: Cluster,
  ) {
    super(scope, id);
    const { ssh, readiness } = cluster.settings;
    const publicFile = `${ssh.privateKeyFile}.pub`;
    const isFromOutside = !ssh.publicKeys && !cluster.profile.bringsOwnKeys;
    const listed = [...new Set(ssh.publicKeys?.map((key) => withoutComment(key)))];
    const fromOutside = interpolate(keyIn(variableOrFile(cluster, "ssh_public_key", publicFile)));
    const wanted = local(this, "wanted_public_keys", isFromOutside ? [fromOutside] : listed);
    const noPublicKey =
      `Neither the variable ssh_public_key nor ${publicFile} holds a whole public key in OpenSSH's one-line form. ` +
      `Make a pair with ssh-keygen, convert PuTTY's form with ssh-keygen -i, or set ssh.publicKeys.`;

    const checked = pin(new TerraformData(this, "login_keys", { input: interpolate(wanted) }));
    const preconditions = [
      ...(isFromOutside ? [required(`${wanted}[0] != ""`, noPublicKey)] : []),
      ...(readiness ? [...this.usableKey(), ...this.knownKey(wanted, isFromOutside), ...this.reachable(wanted)] : []),
    ];
    if (preconditions.length > 0) checked.addOverride("lifecycle.precondition", preconditions);
    this.publicKeys = local(this, "ssh_public_keys", interpolate(`${addressOf(checked)}.input`));
  }

  private usableKey(): object[] {
    const { agent, privateKeyFile } = this.cluster.settings.ssh;
    if (agent) return [];
    const key = privateKeyOf(this.cluster);
    const source = `the variable ssh_private_key or ${privateKeyFile}`;
    return [
      // Someone who only reviews a plan needs no key.
      required(
        `${key} != "" || !terraform.applying`,
        `There is no private key in ${source} to log in with. Set ssh.privateKeyFile, or ssh.agent: true.`,
      ),
      required(
        `${key} == "" || can(regex(${JSON.stringify(usableKeyPattern)}, ${key}))`,
        `The private key in ${source} has a passphrase, or is not in OpenSSH's or PEM form, so Terraform cannot use it. ` +
          "Add it to your agent and set ssh.agent: true, or use a key without a passphrase.",
      ),
    ];
  }

  /** Where only the login can tell which key the deploy has, the host refuses to remove that key. */
  private knownKey(wanted: string, isFromOutside: boolean): object[] {
    const { ssh, backend } = this.cluster.settings;
    if (this.cluster.profile.bringsOwnKeys) return [];
    const beside = keyIn(`file(pathexpand(${quoted(`${ssh.privateKeyFile}.pub`)}))`);
    const usesFile = !ssh.agent && backend.type !== "cloud";
    const guesses = [usesFile && `var.ssh_private_key == "" ? ${beside} : ""`, isFromOutside && `${wanted}[0]`];
    const own = `compact([${guesses.filter(Boolean).join(", ")}])`;

    // Each record holds the time of the plan that made it, so a later plan can tell what is new.
    const since = (id: string): TerraformData => {
      const input = interpolate("plantimestamp()");
      return pin(new TerraformData(this, id, { input, lifecycle: { ignoreChanges: ["input"] } }));
    };
    const [first, each] = [since("login_keys_since"), since("login_key_since")];
    each.addOverride("for_each", interpolate(`toset(${wanted})`));
    const isInstalled = `try(${addressOf(each)}[${own}[0]].input, "") != plantimestamp()`;
    return [
      required(
        `alltrue([for key in ${own} : contains(${wanted}, key)])`,
        `This deploy logs in with ${ssh.privateKeyFile}, which is not among the cluster's keys, so it would lock itself out. ` +
          `Add the line of ${ssh.privateKeyFile}.pub to ssh.publicKeys, or deploy with a key that is listed there.`,
      ),
      required(
        `${addressOf(first)}.input == plantimestamp() || ${isInstalled}`,
        "The hosts do not have the key that this deploy logs in with. List it in ssh.publicKeys beside one that they have, " +
          "and deploy once with that other key. If it was added to them by hand, plan with -replace=terraform_data.login_keys_since.",
      ),
    ];
  }

  private reachable(wanted: string): object[] {
    if (!onlyDocumentationRanges(this.cluster)) return [];
    const message =
      "ssh.allowFrom holds only ranges that are reserved for examples, so no host could be reached. " +
      "Write the range that you or your bastion connect from.";
    // Terraform accepts no condition that is a constant.
    return [required(`${wanted} == null`, message)];
  }
}
