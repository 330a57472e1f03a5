#!/bin/bash
# Two annotations on a Node remember its machine and that it has joined. So a later run approves requests for new
# machines only, is not held up by an old node in maintenance, and never deletes a Node that Muster did not bring in.

REQUESTS=/apis/certificates.k8s.io/v1/certificatesigningrequests
expected=$(jq -Rn '[inputs | split(" ") | {name: .[0], address: .[1], machine: .[2]}]' <<<"$NODES")

# annotate NODE KEY VALUE
annotate() {
  jq -n --arg key "$2" --arg value "$3" '{metadata: {annotations: {($key): $value}}}' |
    send PATCH merge-patch+json "/api/v1/nodes/$1"
}

forget_departed_machines() {
  local departed name
  departed=$(api /api/v1/nodes | jq -r --argjson expected "$expected" '.items[].metadata
    | select(.annotations["muster/machine"] | . != null and (IN($expected[].machine) | not)).name') || return 1
  for name in $departed; do
    api "/api/v1/nodes/$name" --request DELETE >/dev/null || return 1
    echo "Deleted the Node $name, whose machine is gone."
  done
}

waiting_nodes() {
  api /api/v1/nodes | jq --argjson expected "$expected" "$CONDITIONS"'
    INDEX(.items[]; .metadata.name) as $nodes | $expected | map($nodes[.name] as $node
      | select($node.metadata.annotations["muster/joined"] | not)
      | . + {registered: ($node != null), ready: ($node | holds("Ready")), why: ($node | condition("Ready").message)})'
}

# review_requests WAITING_NODES
review_requests() {
  local pending request name pem objection
  pending=$(api $REQUESTS | jq -c '.items[] | select(.status.conditions | not)') || return 1
  [ -n "$pending" ] || return 0
  while read -r request; do
    name=$(jq -r .metadata.name <<<"$request")
    pem=$(jq -r '.spec.request | @base64d' <<<"$request")
    objection=$(
      subject=$(openssl req -noout -subject -nameopt RFC2253 <<<"$pem") &&
        extras=$(openssl req -noout -text -reqopt no_header,no_version,no_subject,no_pubkey,no_sigdump <<<"$pem") &&
        jq -r --argjson waiting "$1" --arg subject "$subject" --arg extras "$extras" "$REQUEST_POLICY" <<<"$request"
    ) || objection="it cannot be read"
    if [ -n "$objection" ]; then
      echo "Left $name pending: $objection"
    else
      # The resourceVersion in the body makes this fail if the request was swapped since it was judged.
      jq '.status.conditions = [{type: "Approved", status: "True", reason: "MusterExpectedNode"}]' <<<"$request" |
        send PUT json "$REQUESTS/$name/approval" && echo "Approved $name"
    fi
  done <<<"$pending"
}

unjoined_nodes() {
  local name machine registered ready why
  while IFS=$'\t' read -r name machine registered ready why; do
    if [ "$registered" = false ]; then
      echo "$name has not registered"
    elif ! annotate "$name" muster/machine "$machine"; then
      echo "$name cannot be annotated"
    elif [ "$ready" = false ]; then
      echo "$name is not Ready: $why"
    # The API server reaches a kubelet only once its serving request, the second of the two, has been granted.
    elif ! api "/api/v1/nodes/$name/proxy/healthz" >/dev/null 2>&1; then
      echo "$name has no valid serving certificate, or the API server cannot reach its port 10250"
    else
      annotate "$name" muster/joined true || echo "$name cannot be annotated"
    fi
  done < <(jq -r '.[] | [.name, .machine, .registered, .ready, .why] | @tsv' <<<"$1")
}

nodes_have_joined() {
  local waiting
  waiting=$(waiting_nodes) || return 1
  [ "$waiting" != "[]" ] || return 0
  review_requests "$waiting" || return 1
  nothing_in "$(unjoined_nodes "$waiting")"
}

read_kubeconfig
wait_for "the API" "$API_TIMEOUT" api_is_ready
wait_for "the list of nodes" "$API_TIMEOUT" forget_departed_machines
wait_for "the nodes to join" "$TIMEOUT" nodes_have_joined
