#!/bin/bash

# shellcheck disable=SC2016
UNSETTLED='def unsettled($kind): "\($kind) \(.metadata.name)" as $name
  | if holds("Available") | not then "\($name) is not Available: \(condition("Available").message // "no reason given")"
    elif condition("Progressing").status != "False" then
      "\($name) is Progressing: \(condition("Progressing").message // "no reason given")"
    else empty end;'

cluster_is_installed() {
  local version
  version=$(api /apis/config.openshift.io/v1/clusterversions/version |
    jq -r "$CONDITIONS $UNSETTLED"' unsettled("ClusterVersion")') || return 1
  [ -n "$version" ] || return 0
  echo "$version"
  api /apis/config.openshift.io/v1/clusteroperators | jq -r "$CONDITIONS $UNSETTLED"' .items[] | unsettled("operator"),
    (select(holds("Degraded")) | "operator \(.metadata.name) is Degraded: \(condition("Degraded").message)")'
  return 1
}

read_kubeconfig
wait_for "the cluster's operators" "$TIMEOUT" cluster_is_installed
