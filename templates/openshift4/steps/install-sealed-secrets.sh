#!/bin/bash

KEY_LABEL=sealedsecrets.bitnami.com/sealed-secrets-key
certificate=$PRIVATE.certificate
key=$PRIVATE.key

# Applies the object on standard input. Each kind in use has a regular plural.
apply() {
  local object path
  object=$(cat)
  path=$(jq -r '(if .apiVersion == "v1" then "/api" else "/apis" end) + "/\(.apiVersion)"
    + (if .metadata.namespace then "/namespaces/\(.metadata.namespace)" else "" end)
    + "/\(.kind | ascii_downcase)s/\(.metadata.name)"' <<<"$object")
  send PATCH apply-patch+yaml "$path?fieldManager=muster&force=true" <<<"$object"
}

# The name comes from the key, so a new pair joins the old one: what was sealed for that can still be opened.
add_key_pair() {
  local public
  public=$(openssl x509 -in "$certificate" -noout -pubkey) || fail "the Sealed Secrets certificate is not PEM."
  [ "$(openssl rsa -in "$key" -passin pass: -pubout 2>/dev/null)" = "$public" ] ||
    fail "the Sealed Secrets key is not the unencrypted RSA key of its certificate."
  jq -n --arg namespace "$NAMESPACE" --arg name "muster-key-$(sha256sum <<<"$public" | cut -c 1-12)" \
    --arg active "$KEY_LABEL" --rawfile certificate "$certificate" --rawfile key "$key" \
    '{apiVersion: "v1", kind: "Secret", type: "kubernetes.io/tls",
      metadata: {name: $name, namespace: $namespace, labels: {($active): "active"}},
      data: {"tls.crt": ($certificate | @base64), "tls.key": ($key | @base64)}}' | apply
}

controller_runs() {
  local lack
  lack=$(api "/apis/apps/v1/namespaces/$NAMESPACE/deployments/sealed-secrets-controller" | jq -r "$CONDITIONS"'
    select(.status.observedGeneration != .metadata.generation
      or ([.status | .replicas, .updatedReplicas, .availableReplicas] | unique) != [.spec.replicas])
    | "the Deployment \(.metadata.namespace)/\(.metadata.name) has not rolled out: "
      + (condition("ReplicaFailure").message // condition("Progressing").message // "no reason given")') || return 1
  nothing_in "$lack"
}

install_controller() {
  local keys object
  jq 'select(.kind == "Namespace")' <<<"$OBJECTS" | apply
  if [ -s "$certificate" ] || [ -s "$key" ]; then add_key_pair; fi
  keys=$(api "/api/v1/namespaces/$NAMESPACE/secrets?labelSelector=$KEY_LABEL=active" |
    jq -r '[.items[].metadata.name | select(startswith("muster-key-"))] | join(",")')
  [ -n "$keys" ] ||
    fail "no key pair for Sealed Secrets. Check certificateFile and keyFile under openshift4.sealedSecrets," \
      "or set the variables sealed_secrets_certificate and sealed_secrets_key."
  while read -r object; do
    # The controller reads its keys as it starts, so a new one must restart it.
    jq --arg keys "$keys" 'if .kind == "Deployment" then .spec.template.metadata.annotations["muster/keys"] = $keys
      else . end' <<<"$object" | apply
  done <<<"$OBJECTS"
}

read_kubeconfig
wait_for "the API" "$API_TIMEOUT" api_is_ready
install_controller
wait_for "the Sealed Secrets controller" "$TIMEOUT" controller_runs
