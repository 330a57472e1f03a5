// Everything that must be in place before a node boots.
import { createHash } from "node:crypto";
import type { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { vsphereSettings } from "../../model/platforms/vsphere";
import { template } from "../../model/templates";
import { renderFirewallPolicy } from "../../profiles/openshift4/access";
import { balancerNames, dnsRecords } from "../../profiles/openshift4/dns";
import { renderHaproxy } from "../../profiles/openshift4/haproxy";
import { bootstrapNode, domainOf, nodeAddress } from "../../profiles/openshift4/nodes";
import { openshift4Settings } from "../../profiles/openshift4/settings";
import { addressOf } from "../elements";
import { interpolate, slot } from "../text";
import { addRecords } from "./dns";
import { runAfter, type Helper } from "./helper";
import { bootstrapHash, kubeconfig, packedBootstrap } from "./inputs";

export interface Preparation {
  /** The step that last changed what the helper offers. Undefined after `bootstrap: done`. */
  readonly offer: TerraformResource | undefined;
  /** The last step. */
  readonly done: TerraformResource;
}

/** A short trigger for a step's variables. */
export function digest(variables: object): string {
  return createHash("sha256").update(JSON.stringify(variables)).digest("hex");
}

export function idOf(step: TerraformResource): string {
  return interpolate(`${addressOf(step)}.id`);
}

function makeRecords(helper: Helper, after: TerraformResource): TerraformResource[] {
  const { cluster } = helper;
  const { server, port } = openshift4Settings.of(cluster).dns;
  if (server === undefined) return [];
  const pointers = balancerNames(cluster).flatMap(({ fqdn, address, hasPointer }) =>
    hasPointer ? [`${address} ${fqdn}`] : [],
  );
  const variables = { DNS_SERVER: server, DNS_PORT: port, POINTERS: pointers.join("\n") };
  const gate =
    pointers.length > 0
      ? helper.step("check_pointers", { variables, triggers: { pointers: pointers.join(", ") }, after: [after] })
      : after;
  const records = addRecords(new Construct(helper, "records"), cluster);
  for (const record of records) runAfter(record, [gate]);
  return records;
}

function offerIgnition(
  helper: Helper,
  prepared: TerraformResource,
  after: TerraformResource,
): TerraformResource | undefined {
  const { cluster } = helper;
  const node = bootstrapNode(cluster);
  if (!node) return undefined;
  const hash = bootstrapHash(cluster);
  const audience = { BOOTSTRAP_ADDRESS: nodeAddress(node), HTTP_PORT: openshift4Settings.of(cluster).helper.httpPort };
  return helper.step("offer_ignition", {
    uses: ["api", "expiry", "haproxy"],
    variables: { ...audience, SHA512: slot(hash), HTTPD_CONFIG: template("openshift4/httpd.conf") },
    secrets: { bootstrap: packedBootstrap(cluster), kubeconfig: kubeconfig(cluster) },
    triggers: { helper: idOf(prepared), audience: digest(audience), file: interpolate(hash) },
    after: [after],
  });
}

function checkDns(helper: Helper, after: TerraformResource): TerraformResource {
  const { cluster } = helper;
  const variables = {
    NAME_SERVERS: [...new Set(cluster.hosts.flatMap((host) => vsphereSettings.of(host).nameservers))].join(" "),
    // The console's name stands for everything under the wildcard.
    RECORDS: dnsRecords(cluster)
      .map(({ name, type, value }) => `${name.replace("*", "console-openshift-console")} ${type} ${value}`)
      .join("\n"),
  };
  return helper.step("check_dns", {
    variables: { ...variables, TIMEOUT: openshift4Settings.of(cluster).timeouts.dnsSeconds },
    triggers: { records: digest(variables) },
    after: [after],
  });
}

export function prepare(helper: Helper): Preparation {
  const { cluster } = helper;
  const { helper: host, bootstrap } = openshift4Settings.of(cluster);
  const prepared = helper.step("prepare_helper", {
    triggers: { login: `${host.user}@${host.address}`, domain: domainOf(cluster), generation: String(host.generation) },
  });
  const phase = helper.step("check_phase", { triggers: { bootstrap }, after: [prepared] });
  const records = makeRecords(helper, phase);
  const variables = { HAPROXY_CONFIG: renderHaproxy(cluster), FIREWALL_POLICY: renderFirewallPolicy(cluster) };
  const balancer = helper.step("configure_balancer", {
    uses: ["haproxy"],
    variables,
    triggers: { helper: idOf(prepared), configuration: digest(variables) },
    after: [phase, ...records],
  });
  const offer = offerIgnition(helper, prepared, balancer);
  return { offer, done: checkDns(helper, offer ?? balancer) };
}
