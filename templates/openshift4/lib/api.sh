#!/bin/bash
# Calls the cluster's API through the load balancer. Terraform delivers the kubeconfig as JSON.

read_kubeconfig() {
  local config=$PRIVATE.kubeconfig server field
  [ -s "$config" ] ||
    fail "no readable kubeconfig. Put auth/kubeconfig in openshift4.installDirectory, or set the variable openshift_kubeconfig."
  jq '.["current-context"] as $current | (.contexts[] | select(.name == $current).context) as $context
    | (.clusters[] | select(.name == $context.cluster).cluster) + (.users[] | select(.name == $context.user).user)' \
    "$config" >"$PRIVATE.login" 2>/dev/null || true
  for field in certificate-authority-data client-certificate-data client-key-data; do
    jq -r --arg field "$field" '.[$field] // empty' "$PRIVATE.login" | base64 -d >"$PRIVATE.$field" || true
    [ -s "$PRIVATE.$field" ] ||
      fail "the kubeconfig's current context has no $field. Use auth/kubeconfig as openshift-install wrote it."
  done
  server=$(jq -r .server "$PRIVATE.login")
  [ "$server" = "https://api.$DOMAIN:6443" ] ||
    fail "the kubeconfig is for $server, not api.$DOMAIN. Set domain to the installer's <metadata.name>.<baseDomain>."
}

# api PATH [CURL_OPTION...]: prints the answer, or the reason on standard error.
api() {
  local path=$1 answer
  shift
  if answer=$(curl --silent --show-error --fail-with-body --max-time 20 --noproxy '*' \
    --resolve "api.$DOMAIN:6443:$HELPER_ADDRESS" --cacert "$PRIVATE.certificate-authority-data" \
    --cert "$PRIVATE.client-certificate-data" --key "$PRIVATE.client-key-data" \
    "$@" "https://api.$DOMAIN:6443$path" 2>"$PRIVATE.error"); then
    printf '%s\n' "$answer"
  else
    echo "$path: $(head -n 1 "$PRIVATE.error") $(jq -r .message <<<"$answer" 2>/dev/null || grep -F '[-]' <<<"$answer")" >&2
    return 1
  fi
}

# send METHOD MEDIA_TYPE PATH, with the body on standard input: no secret shows in the process list.
send() {
  api "$3" --request "$1" --header "Content-Type: application/$2" --data-binary @- >/dev/null
}

api_is_ready() {
  api /readyz >/dev/null
}

# For jq programs.
# shellcheck disable=SC2016,SC2034
CONDITIONS='def condition($type): first((.status.conditions // [])[] | select(.type == $type)) // {};
  def holds($type): condition($type).status == "True";'
