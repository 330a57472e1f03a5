import { representatives, type Cluster, type Variable } from "../../cluster";
import type { Platform } from "../../platform";
import { checkLinode } from "./checks";
import { labelPrefixOf } from "./labels";
import { linodeSettings, rootPasswordVariable, secretFieldVariable } from "./settings";

function variables(cluster: Cluster): Variable[] {
  // The provider has no write-only arguments, so these cannot be ephemeral.
  const secret = (name: string, description: string): Variable => ({
    name,
    description,
    secrecy: "sensitive",
    required: true,
  });
  return representatives(cluster).flatMap((host) => {
    const { rootPassword, stackScript } = linodeSettings.of(host);
    return [
      ...(rootPassword ? [secret(rootPasswordVariable, "Root's password on new hosts: 11 to 128 characters.")] : []),
      ...stackScript.secretFields.map((field) => secret(secretFieldVariable(field), `The StackScript's ${field}.`)),
    ];
  });
}

export const linode: Platform = {
  name: "linode",
  settings: linodeSettings,
  implied: { "linode.labelPrefix": labelPrefixOf },
  settingsOnDisks: ["tags"],
  credentials: ["LINODE_TOKEN"],
  // Each operation polls the list of events, and the provider waits out a 429 when many do so at once.
  maxParallelism: 64,
  // The API's reference gives two limits. This is the lower: 16 KiB after base64.
  maxUserDataBytes: 12_288,
  hasPublicAddress: () => true,
  ownsFirewall: () => true,
  variables,
  check: checkLinode,
};
