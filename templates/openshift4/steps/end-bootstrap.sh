#!/bin/bash

bootstrap_is_complete() {
  local status
  status=$(api /api/v1/namespaces/kube-system/configmaps/bootstrap | jq -r .data.status) || return 1
  [ "$status" = complete ] && return
  echo "the ConfigMap kube-system/bootstrap says $status"
  return 1
}

if [ "$PHASE" = pending ] && [ -e "$IGNITION_FILE" ]; then
  read_kubeconfig
  wait_for "bootstrapping to end" "$TIMEOUT" bootstrap_is_complete
fi
withdraw_bootstrap
echo "The bootstrap node is out of HAProxy, and its Ignition file is gone."
[ "$PHASE" = "done" ] || echo "$NEXT_STEP"
