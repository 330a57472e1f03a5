import * as v from "valibot";
import { group, section, setting, topOnly } from "../../model/setting";
import {
  dnsName,
  flag,
  integer,
  ipv4,
  matching,
  operatorPath,
  port,
  publicKey,
  text,
  userName,
} from "../../model/values";

/** For what concerns the helper host, the way to DNS or the cluster's content, and leaves the hosts as they are. */
function beside<S extends v.GenericSchema>(schema: S, description: string): S {
  return setting(topOnly, "nothing", schema, description);
}

function deadline(seconds: number, what: string): v.OptionalSchema<v.GenericSchema<number>, number> {
  return beside(v.optional(integer(1), seconds), `How long to wait for ${what}.`);
}

const helper = group({
  address: beside(ipv4, "An existing RHEL 9 host that becomes the load balancer. `api` and `*.apps` point here."),
  internalAddress: beside(
    v.optional(ipv4),
    "A second address of that host, for `api-int`, which then gets a PTR record of its own. Without it, `address`.",
  ),
  user: beside(v.optional(userName, "root"), "The login on the helper: root, or a user with passwordless sudo."),
  hostKey: beside(
    publicKey,
    "The line of the helper's `/etc/ssh/ssh_host_ecdsa_key.pub`. The cluster's keys are sent only to a host that has it.",
  ),
  httpPort: beside(v.optional(port, 8080), "The port on which httpd offers the bootstrap Ignition file."),
  generation: beside(v.optional(integer(0), 0), "Change it to set the helper up again, such as after a reinstall."),
});

const dns = group({
  server: setting(
    topOnly,
    "in-place",
    v.optional(dnsName),
    "The server that takes dynamic updates. Without it, you make the records in `dns-records.zone`, and the deploy checks them.",
  ),
  port: beside(v.optional(port, 53), "The port of `server`."),
  zone: setting(
    topOnly,
    "in-place",
    v.optional(dnsName),
    "The zone that holds the cluster's names. Without it, `domain`.",
  ),
  reverseZones: setting(
    topOnly,
    "in-place",
    v.optional(v.array(matching(/^(?:\d{1,3}\.){1,3}in-addr\.arpa$/, "a zone such as 2.0.192.in-addr.arpa")), []),
    "The zones that hold the PTR records. Without it, each address's /24.",
  ),
  apiPointers: beside(
    v.optional(flag, true),
    "The helper's addresses get PTR records for the API's names. `false` is for a helper that has its own.",
  ),
  tsig: group({
    keyName: beside(
      v.optional(dnsName),
      "Signs updates with this TSIG key. Its secret is the variable `dns_key_secret`.",
    ),
    algorithm: beside(
      v.optional(v.picklist(["hmac-sha256", "hmac-sha512", "hmac-sha1", "hmac-md5"]), "hmac-sha256"),
      "The TSIG key's algorithm.",
    ),
  }),
  kerberos: group({
    realm: beside(v.optional(text), "Signs updates with Kerberos (GSS-TSIG) in this realm, in place of a TSIG key."),
    user: beside(
      v.optional(text),
      "The principal, with the variable `dns_password` or a keytab in `DNS_UPDATE_KEYTAB`. Without it, your `kinit` ticket.",
    ),
  }),
});

const sealedSecrets = group({
  install: beside(v.optional(flag, false), "Installs the Sealed Secrets controller. Turning it off removes nothing."),
  namespace: beside(
    v.optional(matching(/^[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?$/, "a namespace's name"), "sealed-secrets"),
    "The controller's namespace.",
  ),
  image: beside(v.optional(text, "docker.io/bitnami/sealed-secrets-controller:0.36.6"), "The controller's image."),
  certificateFile: beside(
    v.optional(operatorPath),
    "Your sealing certificate, as PEM. Without it, the variable `sealed_secrets_certificate`.",
  ),
  keyFile: beside(v.optional(operatorPath), "Its RSA key, as PEM. Without it, the variable `sealed_secrets_key`."),
});

export const openshift4Settings = section("openshift4", {
  installDirectory: setting(
    topOnly,
    "new-hosts",
    v.optional(operatorPath),
    "Where `openshift-install` wrote the Ignition files and `auth/kubeconfig`. Without it, they come from variables.",
  ),
  bootstrap: setting(
    topOnly,
    "delete",
    v.optional(v.picklist(["pending", "done"]), "pending"),
    "`done` deletes the bootstrap machine and its DNS records, and no other host. Set it once the first deploy has ended.",
  ),
  helper,
  dns,
  sealedSecrets,
  timeouts: group({
    dnsSeconds: deadline(300, "the DNS records to resolve"),
    bootSeconds: deadline(1800, "the bootstrap and control-plane nodes to answer on port 22"),
    bootstrapSeconds: deadline(1800, "bootstrapping to end"),
    apiSeconds: deadline(600, "the API's `/readyz`"),
    nodesSeconds: deadline(1800, "new nodes to join"),
    sealedSecretsSeconds: deadline(900, "the Sealed Secrets controller"),
    operatorsSeconds: deadline(2400, "ClusterVersion to be Available and not Progressing"),
  }),
});
