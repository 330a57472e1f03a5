import * as v from "valibot";
import { anywhere, group, section, setting, topOnly } from "../../model/setting";
import { dnsName, flag, integer, matching } from "../../model/values";

export const kubernetesSettings = section("kubernetes", {
  rootSizeGiB: setting(
    anywhere,
    "new-hosts",
    v.optional(integer(1)),
    "The root file system's size, for images that read `docker-storage-setup`. 40 in the pool `master`, 20 in `node`.",
  ),
  consul: group({
    join: setting(
      topOnly,
      "new-hosts",
      v.optional(v.array(dnsName), []),
      "Addresses of a Consul cluster. With any, each host gets a Consul client that joins it.",
    ),
    datacenter: setting(
      topOnly,
      "new-hosts",
      v.optional(matching(/^[\w-]+$/, "letters, digits, _ and -"), "dc1"),
      "Consul's datacenter.",
    ),
    url: setting(
      topOnly,
      "new-hosts",
      v.optional(matching(/^https?:\/\/\S+$/, "an http or https URL")),
      "The zip file of a Consul release. Needed with `join`.",
    ),
    sha256: setting(
      topOnly,
      "new-hosts",
      v.optional(matching(/^[0-9a-f]{64}$/i, "64 hexadecimal digits")),
      "That file's checksum. Needed with `join`.",
    ),
    encrypt: setting(
      topOnly,
      "new-hosts",
      v.optional(flag, true),
      "Encrypts gossip with the key in the variable `consul_encrypt_key`.",
    ),
  }),
});
