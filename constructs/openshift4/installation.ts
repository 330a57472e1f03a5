// Everything from the first boot to healthy operators.
import { TerraformOutput, type TerraformResource } from "cdktf";
import { protectionOf } from "../../model/protection";
import { template } from "../../model/templates";
import { domainOf, nodeAddress, roleOf, type NodeRole } from "../../profiles/openshift4/nodes";
import { renderSealedSecrets } from "../../profiles/openshift4/sealed-secrets";
import { openshift4Settings } from "../../profiles/openshift4/settings";
import { addressOf, pin } from "../elements";
import type { Machine } from "../machine";
import { TerraformData } from "../terraform-data";
import { expressionOf, interpolate, slotFor } from "../text";
import { runAfter, type Helper } from "./helper";
import { kubeconfig, readInput } from "./inputs";
import { digest, idOf, type Preparation } from "./preparation";

const nextStep =
  'Add the line "bootstrap: done" under openshift4 and deploy again, to delete the bootstrap machine and its DNS records.';

function playing(machines: readonly Machine[], ...roles: NodeRole[]): Machine[] {
  return machines.filter(({ host }) => roles.includes(roleOf(host)));
}

/** A trigger that changes when one of these machines is added, replaced or removed. */
function fleet(helper: Helper, machines: readonly Machine[]): string {
  return interpolate(`sha256(join(",", sort([${machines.map(({ id }) => expressionOf(helper, id)).join(", ")}])))`);
}

/** A line for each node: its name, address and machine. */
function nodeLines(helper: Helper, machines: readonly Machine[]): string {
  return machines.map(({ host, id }) => `${host.fqdn} ${nodeAddress(host)} ${slotFor(helper, id)}`).join("\n");
}

function installSealedSecrets(helper: Helper, after: TerraformResource): TerraformResource {
  const { cluster } = helper;
  const { sealedSecrets, timeouts } = openshift4Settings.of(cluster);
  const objects = { OBJECTS: renderSealedSecrets(cluster), NAMESPACE: sealedSecrets.namespace };
  const certificate = readInput(cluster, "sealed_secrets_certificate");
  return helper.step("install_sealed_secrets", {
    uses: ["api"],
    variables: { ...objects, API_TIMEOUT: timeouts.apiSeconds, TIMEOUT: timeouts.sealedSecretsSeconds },
    secrets: { kubeconfig: kubeconfig(cluster), certificate, key: readInput(cluster, "sealed_secrets_key") },
    triggers: { objects: digest(objects), certificate: interpolate(`sha256(${certificate})`) },
    after: [after],
  });
}

/** Terraform prints this name when it refuses a plan, so the name carries the remedy. */
const endedId = "bootstrapping_has_ended__set_bootstrap_done_under_openshift4";

/** For the time between the end of bootstrapping and the deploy that deletes the machine. */
function closeBootstrap(scope: Helper, machine: Machine, bootstrapped: TerraformResource): void {
  // Without this, a plan would make the machine again after someone has deleted it by hand.
  const lifecycle = { preventDestroy: protectionOf(scope.cluster).enforced };
  const ended = pin(new TerraformData(scope, endedId, { input: nextStep, triggersReplace: machine.id, lifecycle }));
  runAfter(ended, [bootstrapped]);
  // Known only once the resource exists, so the advice never shows while following it would break the installation.
  pin(new TerraformOutput(scope, "next_step", { value: interpolate(`${addressOf(ended)}.output`) }));
}

/** Returns the step after which the nodes are a live cluster. */
export function install(
  helper: Helper,
  machines: readonly Machine[],
  { offer, done: prepared }: Preparation,
): TerraformResource {
  const { cluster } = helper;
  const { sealedSecrets, timeouts } = openshift4Settings.of(cluster);
  const [first, members] = [
    playing(machines, "bootstrap", "control-plane"),
    playing(machines, "control-plane", "compute"),
  ];
  const controlPlane = fleet(helper, playing(machines, "control-plane"));
  const secrets = { kubeconfig: kubeconfig(cluster) };

  for (const { resource } of first) runAfter(resource, [prepared]);
  const booted = helper.step("await_boot", {
    uses: ["expiry", "haproxy"],
    variables: { NODES: nodeLines(helper, first), TIMEOUT: timeouts.bootSeconds },
    triggers: { control_plane: controlPlane },
  });
  for (const { resource } of playing(machines, "compute")) runAfter(resource, [prepared, booted]);

  const bootstrapped = helper.step("end_bootstrap", {
    uses: ["api", "haproxy"],
    variables: { NEXT_STEP: nextStep, TIMEOUT: timeouts.bootstrapSeconds },
    secrets,
    triggers: { offer: offer ? idOf(offer) : "none" },
    after: [prepared, booted],
  });
  const joined = helper.step("join_nodes", {
    uses: ["api"],
    variables: {
      NODES: nodeLines(helper, members),
      REQUEST_POLICY: template("openshift4/judge-request.jq"),
      API_TIMEOUT: timeouts.apiSeconds,
      TIMEOUT: timeouts.nodesSeconds,
    },
    secrets,
    triggers: { machines: fleet(helper, members) },
    after: [bootstrapped],
  });
  helper.step("await_operators", {
    uses: ["api"],
    variables: { TIMEOUT: timeouts.operatorsSeconds },
    secrets,
    triggers: { control_plane: controlPlane },
    after: [sealedSecrets.install ? installSealedSecrets(helper, joined) : joined],
  });

  const domain = domainOf(cluster);
  pin(new TerraformOutput(helper, "api_url", { value: `https://api.${domain}:6443` }));
  pin(new TerraformOutput(helper, "console_url", { value: `https://console-openshift-console.apps.${domain}` }));
  for (const machine of playing(machines, "bootstrap")) closeBootstrap(helper, machine, bootstrapped);
  return joined;
}
